#' Coefficients and predictions of a sparse regression
#'
#' @param object A fit from [fit_sparse()].
#' @param newdata Data frame or matrix of predictors, matched by name where both
#'   it and the fit have names. By default the fitted rows. A row with a missing
#'   value gives `NA`.
#' @param interval String: `"none"`, `"credible"` (for the mean) or
#'   `"prediction"` (for a new response). [lm()]'s `"confidence"` gives the
#'   credible one.
#' @param level Number: the interval's probability.
#' @param type String: `"response"` for the mean of the response (for a
#'   binomial, the chance of a success), or `"link"` for the linear predictor.
#' @param offset Numeric vector: the new rows' offsets, if the fit's were given
#'   as a vector and so cannot be found in `newdata`.
#' @param ... Must be empty.
#' @return Posterior means, named and shaped as for [lm()]. With an interval,
#'   `predict()` gives a matrix with columns `fit`, `lwr` and `upr`.
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ wt + hp + qsec, mtcars)
#' coef(fit)
#' car <- data.frame(wt = 3, hp = 110, qsec = 18)
#' predict(fit, car, interval = "prediction")
predict.sparse_fit <- function(
  object,
  newdata = NULL,
  interval = "none",
  level = 0.95,
  ...,
  type = "response",
  offset = NULL
) {
  object <- check_fit(object)
  check_no_dots(...)
  note_approximate(object)
  interval <- check_choice(
    interval,
    c("none", "credible", "confidence", "prediction")
  )
  probs <- central_probs(level)
  family <- response_family(object$data)
  on_link <- check_choice(type, c("response", "link")) == "link"
  if (on_link && interval == "prediction") {
    fail("A new response has no link. Use {.code interval = \"credible\"}.")
  }
  rows <- new_rows(object$data, newdata, offset)
  scale <- if (on_link) identity else family$inverse_link
  result <- if (identical(scale, identity)) {
    means <- sampled_means(object)
    means$alpha + (rows$x %*% means$beta)[, 1] + (rows$offset %||% 0)
  } else {
    means <- by_row_batches(object, rows, function(eta) {
      cbind(colMeans(scale(eta)))
    })
    stats::setNames(c(means), rownames(rows$x))
  }
  if (interval != "none") {
    if (interval == "prediction") {
      scale <- response_spreader(object)
    }
    bounds <- by_row_batches(object, rows, function(eta) {
      column_quantiles(scale(eta), probs)
    })
    result <- cbind(result, matrix(bounds, ncol = 2))
    colnames(result) <- c("fit", "lwr", "upr")
  }
  if (is.null(newdata)) {
    stats::napredict(object$data$omitted, result)
  } else {
    result
  }
}

#' @rdname predict.sparse_fit
#' @export
coef.sparse_fit <- function(object, ...) {
  object <- as_regression_fit(object, ...)
  design <- object$data
  note_approximate(object)
  means <- coefficient_means(object)
  rlang::set_names(
    c(if (design$intercept) means$alpha, means$beta),
    c(if (design$intercept) "(Intercept)", coefficient_names(design))
  )
}

#' @rdname predict.sparse_fit
#' @export
fitted.sparse_fit <- function(object, ...) {
  predict.sparse_fit(as_regression_fit(object, ...))
}

#' @rdname predict.sparse_fit
#' @export
residuals.sparse_fit <- function(object, ...) {
  -(fitted.sparse_fit(object, ...) -
    stats::naresid(
      object$data$omitted,
      object$data$y / pmax(object$data$trials %||% 1, 1)
    ))
}

sampled_means <- function(fit) {
  names <- sampled_names(fit$data)
  list(
    alpha = if (fit$data$intercept) {
      stored_summary(fit, names[[1]])[[1, "mean"]]
    } else {
      0
    },
    beta = stored_summary(fit, names[[2]])[, "mean"]
  )
}

# A function from some of `rows` to draws of their linear predictors, with a row
# a draw.
link_drawer <- function(fit, rows, draws = NULL) {
  names <- sampled_names(fit$data)
  beta <- draws_of(fit, names[[2]], TRUE, draws)
  alpha <- if (fit$data$intercept) c(draws_of(fit, names[[1]], 1, draws)) else 0
  function(at) {
    eta <- product(beta, rows$x[at, , drop = FALSE]) + alpha
    if (is.null(rows$offset)) {
      eta
    } else {
      eta + rep(rows$offset[at], each = nrow(eta))
    }
  }
}

# `describe` turns such draws into a matrix with a row for each of the rows.
by_row_batches <- function(fit, rows, describe) {
  draw_links <- link_drawer(fit, rows)
  batches <- in_batches(nrow(rows$x), draw_count(fit))
  do.call(rbind, lapply(batches, function(at) describe(draw_links(at)))) %||%
    numeric()
}

# From draws of the linear predictor to repeatable draws of a new response.
response_spreader <- function(fit) {
  family <- response_family(fit$data)
  dispersion <- dispersion_draws(fit)
  spread <- stats::pnorm(even_normals(draw_count(fit)))
  function(eta) array(family$quantile(spread, eta, dispersion), dim(eta))
}

dispersion_draws <- function(fit, draws = NULL) {
  names <- intersect(c("sigma", "nu", "phi"), names(fit$dims))
  lapply(rlang::set_names(names), function(name) {
    c(draws_of(fit, name, 1, draws))
  })
}
