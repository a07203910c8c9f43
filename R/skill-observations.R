# An observation of the skill model is one user's whole record.

#' @export
observed.skill_fit <- function(fit) {
  stats::setNames(solve_counts(fit$data)$users, fit$data$users)
}

#' @export
pointwise_log_lik.skill_fit <- function(fit, newdata, ...) {
  check_no_dots(...)
  if (!is.null(newdata)) {
    fail(
      "The skill model has no likelihood for {.arg newdata}. See
       {.fn score_users}."
    )
  }
  check_complete(fit)
  .Call(
    ffi_skill_log_lik,
    model_spec(fit),
    fit$draws,
    list(cores = default_cores())
  )
}

#' @export
predictive_draws.skill_fit <- function(fit, newdata, draws, random, ...) {
  check_no_dots(...)
  check_generative(fit)
  output <- if (random) "simulated" else "draws"
  if (!is.null(newdata)) {
    fit <- fit_at(fit)
    pairs <- as_pairs(fit, newdata)
    check_draws_fit(length(pairs$user), length(draws))
    return(known_chances(fit, pairs$user, pairs$problem, output, FALSE, draws))
  }
  counts <- lengths(fit$data[c("users", "problems")])
  if (prod(counts, length(draws)) > 2e11) {
    fail(
      "That is over 200 billion cells in all. Lower {.arg ndraws}, or give
       {.arg newdata}."
    )
  }
  closed <- fit$data$cells[is.na(fit$data$cells$solved), ]
  problems <- problem_draws(fit, seq_len(counts[2]), draws, FALSE)
  do.call(
    cbind,
    lapply(in_batches(counts[1], counts[2]), function(users) {
      open <- matrix(TRUE, counts[2], length(users))
      own <- closed[closed$user %in% users, ]
      open[cbind(own$problem, own$user - users[1] + 1)] <- FALSE
      tables <- c(user_draws(fit, users, draws, FALSE), problems)
      pair_chances(
        fit,
        tables,
        col(open)[open],
        row(open)[open],
        output,
        as.integer(colSums(open))
      )
    })
  )
}

#' @export
refit.skill_fit <- function(fit, arguments) {
  do.call(
    fit_skill,
    with_defaults(
      arguments,
      list(data = fit$options$periods$judge %||% fit$data)
    ),
    quote = TRUE
  )
}

#' @export
held_out_log_lik.skill_fit <- function(fit, held, settings) {
  fail(c(
    "K-fold cross-validation is for regressions and mixtures.",
    i = "To test a judge's fit, hide some solves and {.fn predict} them."
  ))
}
