#' Regression with a shrinkage prior
#'
#' Fits `y ~ normal(alpha + X beta, sigma)` with a horseshoe or another
#' [shrinkage prior][prior_horseshoe] on `beta`, for any number of columns. Call
#' it as `fit_sparse(formula, data)`, `data |> fit_sparse(formula)` or
#' `fit_sparse(x, y)`.
#'
#' By default the result does not depend on the units of `y` or of any column:
#' the intercept is flat, columns are standardised, and the prior of `sigma` is
#' `1 / sigma`. `beta` is reported on the original scale, and `tau` in units of
#' `y` for a standardised column. A constant column is reported, and its
#' coefficient is 0. An unpenalised column has infinite `lambda`.
#'
#' A `y` that the columns fit to within 1e-5 of its sd, with rows to spare, has
#' no proper posterior and is refused.
#'
#' The unconstrained vector of [log_prob()] is for standardised data and is
#' non-centred: the flat coefficients, whitened given the rest; each penalised
#' `beta` over its prior sd; and the logs of `lambda`, `tau`, `sigma` and `c`.
#'
#' @param x A formula, a data frame, or a numeric matrix of predictors.
#' @param y The data frame for a formula, the formula for a data frame, or a
#'   numeric response.
#' @param prior A [prior][prior_horseshoe].
#' @param intercept Logical. A formula's `- 1` also removes it.
#' @param standardize Logical: scale columns to a mean square of 1 (about their
#'   mean, if there is an intercept) before the prior applies?
#' @param sigma_prior `"jeffreys"` for `1 / sigma`, `"flat"`, or a number: the
#'   scale of a half-normal.
#' @param unpenalized Character vector of columns or terms, or column numbers,
#'   whose coefficients get a flat prior.
#' @param na.action Function or its name, as in [lm()]. Rows left out are
#'   reported.
#' @param ... [Sampler arguments][sampler_arguments].
#' @param formula,data Other names for `x` and `y`, as in [lm()].
#' @return A [fit][hmcfit_object] of class `sparse_fit`, with parameters
#'   `alpha`, `beta`, `lambda`, `tau`, `sigma` and the derived `kappa`.
#' @seealso [predict.sparse_fit()], [shrinkage()]
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' fit
#' coef(fit)
#'
#' # The textbook model: raw columns, no intercept and a flat prior on sigma.
#' x <- scale(mtcars[-1])
#' fit_sparse(x, mtcars$mpg - 20, prior_horseshoe(global_scale = 1),
#'   intercept = FALSE, standardize = FALSE, sigma_prior = "flat"
#' )
fit_sparse <- function(
  x = NULL,
  y = NULL,
  prior = prior_horseshoe(),
  intercept = TRUE,
  standardize = TRUE,
  sigma_prior = "jeffreys",
  unpenalized = NULL,
  na.action = getOption("na.action"),
  ...,
  formula = NULL,
  data = NULL
) {
  settings <- sampler_settings(list(...), 100L, names(formals()))
  given <- Filter(Negate(is.null), list(x, y, formula, data))
  design <- build_design(given, check_flag(intercept), na.action)
  fit_design(
    design,
    settings,
    list(
      prior = prior,
      standardize = standardize,
      sigma_prior = sigma_prior,
      unpenalized = unpenalized,
      intercept = intercept,
      na.action = na.action
    )
  )
}

fit_design <- function(design, settings, options) {
  check_prior(options$prior, "prior")
  check_flag(options$standardize, "standardize")
  if (is.numeric(options$sigma_prior)) {
    options$sigma_prior <- check_number(
      options$sigma_prior,
      0,
      above = TRUE,
      arg = "sigma_prior"
    )
  } else {
    check_choice(options$sigma_prior, c("jeffreys", "flat"), "sigma_prior")
  }
  side <- min(dim(design$x))
  check_memory(
    8 * side * (side * (4 * settings$chains + 6) + 6 * ncol(design$x)),
    "Use fewer predictors or chains."
  )
  design$columns <- describe_columns(design, options)
  run_fit(new_fit("sparse_fit", design, options), settings, check_sigma)
}

# With more columns than rows, only sampling finds a few that together fit
# exactly.
check_sigma <- function(fit, spec) {
  by_chain <- matrix(draws_of(fit, "sigma"), nrow(fit$draws))
  if (any(colMeans(by_chain < 1e-5 * spec$y_unit) > 0.5)) {
    refuse_perfect_fit()
  }
  fit
}
