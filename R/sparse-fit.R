#' Regression with a shrinkage prior
#'
#' Fits a regression in which most coefficients are expected to be near zero,
#' for any number of columns. A horseshoe or another [shrinkage
#' prior][prior_horseshoe] pulls the noise to zero and leaves real effects
#' alone. Call it as `fit_sparse(formula, data)`, `data |> fit_sparse(formula)`
#' or `fit_sparse(x, y)`.
#'
#' * `"gaussian"`: numbers with mean `eta` and sd `sigma`.
#' * `"student"`: the same with outliers. Errors are Student-t, with
#'   `nu - 2 ~ gamma(2, 0.1)`.
#' * `"binomial"`: 0 and 1, logical, two levels, or
#'   `cbind(successes, failures)`, with chance `plogis(eta)`.
#' * `"poisson"`: counts with mean `mu = exp(eta)`.
#' * `"negative_binomial"`: the same with variance `mu + mu^2 / phi`, where
#'   `1 / sqrt(phi) ~ exponential(1)`.
#'
#' Here `eta = alpha + X beta + offset`. In the last three, the prior of `tau`
#' and the shrinkage factor `kappa` need a stand-in for `sigma`. It is the sd of
#' one row's evidence about `eta` at the mean response `m`:
#' `1 / sqrt(m (1 - m) t)` for `t` trials a row, `1 / sqrt(m)` for Poissons, and
#' `sd(y) / m` (or that, if larger) for negative binomials.
#'
#' Each level of a factor is shrunk alike, so predictions do not depend on which
#' is the reference. The fit then samples a `baseline` and an `effect` for every
#' level, to which `lambda` and `kappa` belong, and derives `alpha` and `beta`
#' in [lm()]'s coding.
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
#' With another family, weights or a point mass, the flat coefficients are not
#' whitened, and the family's parameters stand in place of `sigma`.
#'
#' @param x A formula, a data frame, or a numeric matrix of predictors.
#' @param y The data frame for a formula, the formula for a data frame, or the
#'   response.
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
#' @param family String from the list, or one of R's `gaussian`, `binomial` and
#'   `poisson` with its usual link. By default binomial for a response of that
#'   kind, and otherwise Gaussian.
#' @param weights Numeric vector, or an expression in `data`: how many
#'   observations each row counts as.
#' @param offset Numeric vector, or an expression in `data`, that is added to
#'   `eta`. A formula may hold `offset()` terms too.
#' @return A [fit][hmcfit_object] of class `sparse_fit`, with parameters
#'   `alpha`, `beta`, `lambda`, `tau`, `sigma` and the derived `kappa`.
#' @seealso [predict.sparse_fit()], [shrinkage()]
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' fit
#' coef(fit)
#'
#' fit_sparse(am ~ wt + hp + qsec, mtcars)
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
  data = NULL,
  family = NULL,
  weights = NULL,
  offset = NULL
) {
  settings <- sampler_settings(list(...), 150L, names(formals()))
  given <- Filter(Negate(is.null), list(x, y, formula, data))
  request <- list(
    intercept = check_flag(intercept),
    na_action = na.action,
    unpenalized = unpenalized,
    family = check_family(family),
    weights = rlang::enquo(weights),
    offset = rlang::enquo(offset)
  )
  design <- build_design(given, request)
  fit_design(
    design,
    settings,
    list(
      prior = prior,
      standardize = standardize,
      sigma_prior = sigma_prior,
      unpenalized = unpenalized,
      intercept = intercept,
      na.action = na.action,
      family = design$family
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
  if (!response_family(design)$has_sigma && options$sigma_prior != "jeffreys") {
    fail("This family has no sigma. Leave out {.arg sigma_prior}.")
  }
  side <- min(dim(design$x))
  check_memory(
    8 * side * (side * (4 * settings$chains + 6) + 6 * ncol(design$x)),
    "Use fewer predictors or chains."
  )
  design$columns <- describe_columns(design, options)
  fit <- new_fit("sparse_fit", design, options)
  fit$options$prior <- complete_prior(
    options$prior,
    design,
    options$standardize
  )
  run_fit(fit, settings, check_sigma)
}

# With more columns than rows, only sampling finds a few that together fit
# exactly.
check_sigma <- function(fit, spec) {
  if (!"sigma" %in% names(fit$dims)) {
    return(fit)
  }
  by_chain <- matrix(draws_of(fit, "sigma"), nrow(fit$draws))
  if (any(colMeans(by_chain < 1e-5 * spec$layout$y_unit) > 0.5)) {
    refuse_perfect_fit()
  }
  fit
}
