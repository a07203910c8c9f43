#' @export
observed.sparse_fit <- function(fit) {
  stats::setNames(fit$data$y, rownames(fit$data$x))
}

#' @export
pointwise_log_lik.sparse_fit <- function(fit, newdata, ...) {
  check_no_dots(...)
  design <- fit$data
  if (is.null(newdata)) {
    return(regression_log_lik(fit, design$x, design$y))
  }
  if (is.null(design$terms)) {
    fail(
      "A fit from {.arg x} and {.arg y} cannot find the response in
       {.arg newdata}. Use a formula."
    )
  }
  x <- new_predictors(design, newdata)
  check_columns(
    newdata,
    intersect(all.vars(design$terms), names(design$source)),
    "newdata"
  )
  frame <- explain_failure(
    stats::model.frame(
      design$terms,
      plain_columns(newdata),
      na.action = stats::na.pass
    ),
    "`newdata` does not match the fit"
  )
  regression_log_lik(fit, x, as_response(stats::model.response(frame)))
}

regression_log_lik <- function(fit, x, y) {
  check_draws_fit(length(y), draw_count(fit))
  sigma <- c(draws_of(fit, "sigma"))
  draw_means <- mean_drawer(fit)
  fill_columns(length(sigma), length(y), function(rows) {
    means <- draw_means(x[rows, , drop = FALSE])
    -0.5 *
      ((means - rep(y[rows], each = length(sigma))) / sigma)^2 -
      log(sqrt(2 * pi) * sigma)
  })
}

#' @export
predictive_draws.sparse_fit <- function(fit, newdata, draws, random, ...) {
  check_no_dots(...)
  x <- new_predictors(fit$data, newdata)
  check_draws_fit(nrow(x), length(draws))
  sigma <- c(draws_of(fit, "sigma", 1, draws))
  draw_means <- mean_drawer(fit, draws)
  fill_columns(length(draws), nrow(x), function(rows) {
    means <- draw_means(x[rows, , drop = FALSE])
    if (random) means + stats::rnorm(length(means)) * sigma else means
  })
}

#' @export
refit.sparse_fit <- function(fit, arguments) {
  design <- fit$data
  if (is.null(design$terms)) {
    data <- design[c("x", "y")]
  } else {
    data <- list(formula = stats::formula(design$terms), data = design$source)
    if (!is.null(arguments$formula)) {
      arguments$formula <- explain_failure(
        stats::update(data$formula, arguments$formula),
        "`formula` cannot update the fit's"
      )
      if (is.null(arguments$data)) check_kept(design, arguments$formula)
    }
  }
  do.call(fit_sparse, with_defaults(arguments, data), quote = TRUE)
}

check_kept <- function(design, formula) {
  added <- setdiff(all.vars(formula), all.vars(design$terms))
  if (!is.null(design$source) && length(added) > 0) {
    fail(
      "The fit keeps only the columns that it used. Pass {.arg data} to add
       {some_of(added)}."
    )
  }
}

#' @export
held_out_log_lik.sparse_fit <- function(fit, held, settings) {
  design <- fit$data
  design$x <- design$x[-held, , drop = FALSE]
  design$y <- design$y[-held]
  without <- suppressMessages(fit_design(design, settings, fit$options))
  list(
    log_lik = regression_log_lik(
      without,
      fit$data$x[held, , drop = FALSE],
      fit$data$y[held]
    ),
    converged = length(complaints(without)) == 0
  )
}
