#' @export
observed.sparse_fit <- function(fit) {
  stats::setNames(fit$data$y, rownames(fit$data$x))
}

#' @export
pointwise_log_lik.sparse_fit <- function(fit, newdata, offset = NULL, ...) {
  check_no_dots(...)
  design <- fit$data
  if (!is.null(newdata) && is.null(design$terms)) {
    fail(
      "A fit from {.arg x} and {.arg y} cannot find the response in
       {.arg newdata}. Use a formula."
    )
  }
  rows <- new_rows(design, newdata, offset)
  if (!is.null(newdata)) {
    rows <- c(rows, new_response(design, plain_columns(newdata)))
  }
  regression_log_lik(fit, rows)
}

regression_log_lik <- function(fit, rows) {
  count <- draw_count(fit)
  check_draws_fit(length(rows$y), count)
  density <- response_family(fit$data)$log_density
  dispersion <- dispersion_draws(fit)
  draw_links <- link_drawer(fit, rows)
  fill_columns(count, length(rows$y), function(at) {
    each <- function(values) rep(values[at], each = count)
    logs <- density(each(rows$y), draw_links(at), dispersion, each(rows$trials))
    if (is.null(rows$weights)) logs else logs * each(rows$weights)
  })
}

#' @export
predictive_draws.sparse_fit <- function(
  fit,
  newdata,
  draws,
  random,
  offset = NULL,
  ...,
  transform = TRUE,
  re_formula = NULL
) {
  # tidybayes passes `re_formula`. With no group effects, every value means the
  # same.
  check_no_dots(...)
  design <- fit$data
  rows <- new_rows(design, newdata, offset)
  if (random && !is.null(newdata) && any(design$trials != 1)) {
    rows$trials <- new_response(design, plain_columns(newdata))$trials
  }
  check_draws_fit(nrow(rows$x), length(draws))
  family <- response_family(design)
  dispersion <- dispersion_draws(fit, draws)
  draw_links <- link_drawer(fit, rows, draws)
  fill_columns(length(draws), nrow(rows$x), function(at) {
    if (!random) {
      return((if (transform) family$inverse_link else identity)(draw_links(at)))
    }
    family$random(
      draw_links(at),
      dispersion,
      rep(rows$trials[at] %||% 1, each = length(draws))
    )
  })
}

#' @export
refit.sparse_fit <- function(fit, arguments) {
  design <- fit$data
  if (is.null(design$terms)) {
    data <- list(x = design$x, y = given_response(design))
    data$weights <- design$weights
    data$offset <- design$offset
  } else {
    data <- list(formula = whole_formula(design), data = design$source)
    data <- c(data, design$given)
    if (!is.null(arguments$formula)) {
      arguments$formula <- explain_failure(
        stats::update(data$formula, arguments$formula),
        "`formula` cannot update the fit's"
      )
      if (is.null(arguments$data)) check_kept(design, arguments$formula)
    }
  }
  arguments <- with_defaults(arguments, data)
  # An offset that was an expression in the data is given as one again.
  quoted <- lapply(arguments[names(arguments) != "offset"], function(x) {
    call("quote", x)
  })
  eval(
    as.call(c(fit_sparse, quoted, offset = list(arguments$offset))),
    globalenv()
  )
}

check_kept <- function(design, formula) {
  added <- setdiff(
    all.vars(formula),
    c(".", names(design$source), all.vars(design$terms))
  )
  if (!is.null(design$source) && length(added) > 0) {
    fail(
      "The fit keeps only the columns that it used. Pass {.arg data} to add
       {some_of(added)}."
    )
  }
}

#' @export
held_out_log_lik.sparse_fit <- function(fit, held, settings) {
  rest <- take_design_rows(fit$data, -held)
  without <- suppressMessages(fit_design(rest, settings, fit$options))
  list(
    log_lik = regression_log_lik(without, take_design_rows(fit$data, held)),
    converged = length(complaints(without)) == 0
  )
}
