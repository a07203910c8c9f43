# Here a row of weight 3 is three observations.

# The caller will make `size` numbers for each.
each_observation <- function(fit, newdata, exposure, size) {
  data <- new_observations(fit$data, newdata, exposure)
  check_draws_fit(sum(data$weights), size)
  take_rows(data, rep(seq_along(data$weights), data$weights))
}

#' @export
observed.mixture_fit <- function(fit) {
  x <- each_observation(fit, NULL, NULL, ncol(fit$data$x))$x
  if (is_univariate(fit)) x[, 1] else x
}

#' @export
pointwise_log_lik.mixture_fit <- function(fit, newdata, exposure = NULL, ...) {
  check_no_dots(...)
  mixture_log_lik(
    fit,
    each_observation(fit, newdata, exposure, draw_count(fit))
  )
}

#' @export
predictive_draws.mixture_fit <- function(
  fit,
  newdata,
  draws,
  random,
  exposure = NULL,
  ...
) {
  check_no_dots(...)
  size <- length(draws) * ncol(fit$data$x)
  data <- each_observation(fit, newdata, exposure, size)
  weights <- draws_of(fit, "pi", TRUE, draws)
  family <- family_of(fit)
  own <- component_values(fit, draws)
  expected <- if (!random) {
    rowsum(family$means(fit, own) * c(weights), c(row(weights)))
  }
  totals <- family$sizes(data)
  values <- unfilled_array(
    length(draws),
    nrow(data$x),
    ncol(expected %||% data$x)
  )
  for (rows in in_batches(nrow(data$x), length(draws) * ncol(own))) {
    sizes <- rep(totals[rows], each = length(draws))
    values[, rows, ] <- if (random) {
      family$random(
        fit,
        own[random_components(weights, length(rows)), , drop = FALSE],
        sizes
      )
    } else {
      expected[rep(seq_along(draws), length(rows)), ] * sizes
    }
  }
  if (dim(values)[3] == 1) {
    dim(values) <- dim(values)[1:2]
  }
  if (
    random &&
      family$kind != "measurements" &&
      max(values, 0) <= .Machine$integer.max
  ) {
    storage.mode(values) <- "integer"
  }
  values
}

# Positions in `weights`: one component for each draw, `times` over.
random_components <- function(weights, times) {
  left <- stats::runif(nrow(weights) * times)
  at <- rep(seq_len(nrow(weights)), times)
  for (k in seq_len(ncol(weights) - 1)) {
    left <- left - weights[, k]
    at <- at + nrow(weights) * (left > 0)
  }
  at
}

random_multinomials <- function(sizes, probabilities) {
  mass <- 1
  for (s in seq_len(ncol(probabilities))) {
    own <- probabilities[, s]
    share <- if (s == ncol(probabilities)) 1 else own / pmax(mass, own, 1e-300)
    probabilities[, s] <- stats::rbinom(length(sizes), sizes, share)
    sizes <- sizes - probabilities[, s]
    mass <- mass - own
  }
  probabilities
}

#' @export
refit.mixture_fit <- function(fit, arguments) {
  data <- if (is.null(arguments[["x"]])) {
    parts <- intersect(c("x", "family", "weights", "exposure"), names(fit$data))
    c(fit$data[parts], observations = "rows")
  }
  if (!is.null(data) && !is.null(fit$data$levels)) {
    data$x <- answers_table(fit$data)
  }
  do.call(fit_mixture, with_defaults(arguments, data), quote = TRUE)
}

#' @export
held_out_log_lik.mixture_fit <- function(fit, held, settings) {
  data <- fit$data
  rows <- rep(seq_along(data$weights), data$weights)[held]
  data$weights <- data$weights - tabulate(rows, length(data$weights))
  without <- fit_label_free(data, settings, fit$options)
  list(
    log_lik = mixture_log_lik(without, take_rows(data, rows)),
    converged = density_has_mixed(without)
  )
}

# For uses that do not depend on labels, where only the log density need mix.
fit_label_free <- function(data, settings, options) {
  options$relabel <- "none"
  without_verdict(fit_components(data, settings, options))
}

#' @export
nobs.mixture_fit <- function(object, ...) {
  object <- check_fit(object)
  sum(object$data$weights)
}
