#' Coefficients and predictions of a sparse regression
#'
#' @param object A fit from [fit_sparse()].
#' @param newdata Data frame or matrix of predictors, matched by name where both
#'   it and the fit have names. By default the fitted rows. A row with a missing
#'   value gives `NA`.
#' @param interval String: `"none"`, `"credible"` (for the mean) or
#'   `"prediction"` (for a new response).
#' @param level Number: the interval's probability.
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
  ...
) {
  object <- check_fit(object)
  check_no_dots(...)
  note_approximate(object)
  interval <- check_choice(interval, c("none", "credible", "prediction"))
  probs <- central_probs(level)
  x <- new_predictors(object$data, newdata)
  alpha <- if (object$data$intercept) {
    stored_summary(object, "alpha")[[1, "mean"]]
  } else {
    0
  }
  result <- alpha + (x %*% stored_summary(object, "beta")[, "mean"])[, 1]
  if (interval != "none") {
    result <- cbind(
      result,
      interval_bounds(object, x, probs, interval == "prediction")
    )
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
  object <- check_fit(object)
  design <- object$data
  note_approximate(object)
  means <- variable_summaries(
    object,
    c(if (design$intercept) "alpha", "beta")
  )[, "mean"]
  rlang::set_names(
    means,
    c(if (design$intercept) "(Intercept)", design$columns$name)
  )
}

#' @rdname predict.sparse_fit
#' @export
fitted.sparse_fit <- function(object, ...) {
  predict.sparse_fit(object)
}

#' @rdname predict.sparse_fit
#' @export
residuals.sparse_fit <- function(object, ...) {
  -(predict.sparse_fit(object) -
    stats::naresid(object$data$omitted, object$data$y))
}

# A function from predictors to draws of their means, with a row a draw.
mean_drawer <- function(fit, draws = NULL) {
  beta <- draws_of(fit, "beta", TRUE, draws)
  alpha <- if (fit$data$intercept) c(draws_of(fit, "alpha", 1, draws)) else 0
  function(x) product(beta, x) + alpha
}

interval_bounds <- function(fit, x, probs, with_noise) {
  draw_means <- mean_drawer(fit)
  noise <- if (with_noise) {
    c(draws_of(fit, "sigma")) * even_normals(draw_count(fit))
  } else {
    0
  }
  bounds <- lapply(in_batches(nrow(x), draw_count(fit)), function(rows) {
    column_quantiles(draw_means(x[rows, , drop = FALSE]) + noise, probs)
  })
  do.call(rbind, c(list(matrix(0, 0, 2)), bounds))
}
