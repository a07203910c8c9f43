#' The usual methods for a regression
#'
#' A fit from [fit_sparse()] answers these calls as one from [lm()] does, but
#' from the posterior. For other fits, they name the call to use. In place of
#' `AIC()`, `logLik()` and `deviance()`, compare fits with
#' [loo()][loo.sparse_fit()].
#'
#' @param object,x,formula A fit from [fit_sparse()].
#' @param parm Names or numbers of coefficients; by default all.
#' @param level,prob Number: the probability of a central interval.
#' @param newdata Data frame of new rows; by default the fitted ones.
#' @param ndraws Whole number of draws to use, evenly spaced; by default all.
#' @param draws rstanarm's name for `ndraws`.
#' @param transform Logical: give the mean response, and not the linear
#'   predictor?
#' @param ... For `posterior_linpred()` and `predictive_interval()`, `offset` as
#'   in [predict.sparse_fit()]. Otherwise it must be empty.
#' @return What the generic describes. `sigma()` is the posterior mean, and
#'   `vcov()` the posterior covariance. `augment()` adds `.fitted`, `.lower` and
#'   `.upper` (a 95% interval for the mean), and for the fitted rows `.resid`.
#'   `bayes_R2()` has a value for each draw: the variance of the fitted means,
#'   over that plus the variance of the residuals.
#' @name sparse_methods
#' @importFrom stats confint deviance df.residual formula logLik model.frame
#' @importFrom stats sigma vcov weights
#' @examples
#' fit <- fit_sparse(mpg ~ wt + hp + qsec, mtcars)
#' confint(fit)
#' sigma(fit)
NULL

# A column for each of coef()'s.
coefficient_draws <- function(fit) {
  draws <- cbind(
    if (fit$data$intercept) draws_of(fit, "alpha"),
    draws_of(fit, "beta")
  )
  `colnames<-`(draws, names(coef.sparse_fit(fit)))
}

as_regression_fit <- function(fit, ...) {
  fit <- check_fit(fit)
  if (!inherits(fit, "sparse_fit")) {
    others <- if (inherits(fit, "mixture_fit")) {
      c("mixture_membership", "summary")
    } else {
      c("ranking", "summary")
    }
    fail(
      "That is for a regression. For this fit, use {.fn {others[1]}} or
       {.fn {others[2]}}."
    )
  }
  check_no_dots(...)
  fit
}

#' @export
coef.hmcfit <- function(object, ...) as_regression_fit(object)

#' @export
fitted.hmcfit <- coef.hmcfit

#' @export
residuals.hmcfit <- coef.hmcfit

#' @rdname sparse_methods
#' @export
confint.hmcfit <- function(object, parm, level = 0.95, ...) {
  draws <- coefficient_draws(as_regression_fit(object, ...))
  if (!missing(parm)) {
    known <- if (is.numeric(parm)) seq_len(ncol(draws)) else colnames(draws)
    if (!is.atomic(parm) || length(parm) == 0 || !all(parm %in% known)) {
      refuse(parm, "parm", "names or numbers of coefficients")
    }
    draws <- draws[, match(parm, known), drop = FALSE]
  }
  probs <- central_probs(level)
  `dimnames<-`(
    column_quantiles(draws, probs),
    list(colnames(draws), paste(100 * probs, "%"))
  )
}

#' @rdname sparse_methods
#' @export
vcov.hmcfit <- function(object, ...) {
  draws <- coefficient_draws(as_regression_fit(object, ...))
  check_memory(16 * ncol(draws)^2, "Use {.fn confint}.")
  stats::cov(draws)
}

#' @rdname sparse_methods
#' @export
sigma.hmcfit <- function(object, ...) {
  object <- as_regression_fit(object, ...)
  if (!"sigma" %in% names(object$dims)) {
    fail(
      "The {object$data$family} family has no {.field sigma}. See
       {.fn summary}."
    )
  }
  stored_summary(object, "sigma")[[1, "mean"]]
}

#' @rdname sparse_methods
#' @export
weights.hmcfit <- function(object, ...) {
  design <- as_regression_fit(object, ...)$data
  if (!is.null(design$weights)) stats::naresid(design$omitted, design$weights)
}

#' @export
logLik.hmcfit <- function(object, ...) {
  fail(c(
    "A posterior has no maximised likelihood, and no degrees of freedom.",
    i = "Compare fits with {.fn loo::loo}, or see {.fn rstantools::log_lik}."
  ))
}

#' @export
deviance.hmcfit <- logLik.hmcfit

#' @export
df.residual.hmcfit <- logLik.hmcfit

design_with_terms <- function(fit, ...) {
  design <- as_regression_fit(fit, ...)$data
  if (is.null(design$terms)) {
    fail(
      "This fit is from {.arg x} and {.arg y}, and has no formula. Fit with
       one."
    )
  }
  design
}

#' @rdname sparse_methods
#' @export
formula.hmcfit <- function(x, ...) {
  whole_formula(design_with_terms(x, ...))
}

#' @rdname sparse_methods
#' @export
model.frame.hmcfit <- function(formula, ...) {
  design <- design_with_terms(formula, ...)
  frame <- stats::model.frame(
    design$terms,
    design$source,
    na.action = stats::na.pass
  )
  frame[design$plain] <- as.list(design$source)[design$plain]
  fitted_rows(frame, design)
}

fitted_rows <- function(frame, design) {
  if (nrow(frame) > nrow(design$x)) {
    frame[-design$omitted, , drop = FALSE]
  } else {
    frame
  }
}

#' @rdname sparse_methods
#' @exportS3Method generics::augment
augment.hmcfit <- function(x, newdata = NULL, ...) {
  x <- as_regression_fit(x, ...)
  bounds <- predict.sparse_fit(x, newdata, "credible")
  colnames(bounds) <- c(".fitted", ".lower", ".upper")
  if (!is.null(newdata)) {
    return(cbind(as.data.frame(newdata), bounds))
  }
  bounds <- stats::na.omit(cbind(bounds, .resid = residuals.sparse_fit(x)))
  cbind(
    if (is.null(x$data$terms)) {
      as.data.frame(x$data$x)
    } else {
      model.frame.hmcfit(x)
    },
    bounds
  )
}

#' @rdname sparse_methods
#' @exportS3Method rstantools::posterior_linpred
posterior_linpred.hmcfit <- function(
  object,
  transform = FALSE,
  newdata = NULL,
  ndraws = NULL,
  ...,
  draws = NULL
) {
  object <- as_regression_fit(object)
  draws <- chosen_draws(object, ndraws, draws)
  predictive_draws(
    object,
    newdata,
    draws,
    FALSE,
    ...,
    transform = check_flag(transform)
  )
}

#' @rdname sparse_methods
#' @exportS3Method rstantools::predictive_interval
predictive_interval.hmcfit <- function(
  object,
  prob = 0.9,
  newdata = NULL,
  ...
) {
  probs <- central_probs(prob)
  bounds <- predict.sparse_fit(
    as_regression_fit(object),
    newdata,
    "prediction",
    prob,
    ...
  )
  `colnames<-`(bounds[, -1, drop = FALSE], percent(probs))
}

#' @rdname sparse_methods
#' @exportS3Method rstantools::bayes_R2
bayes_R2.hmcfit <- function(object, ...) {
  design <- as_regression_fit(object, ...)$data
  means <- t(posterior_epred.hmcfit(object)) * (design$trials %||% 1)
  weights <- proportions(design$weights %||% rep(1, nrow(means)))
  variance <- function(x) {
    colSums(weights * (x - rep(colSums(weights * x), each = nrow(x)))^2)
  }
  variance(means) / (variance(means) + variance(design$y - means))
}
