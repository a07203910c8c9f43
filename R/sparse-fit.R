#' Regression for many predictors, of which few matter
#'
#' Use it as you would [lm()] or [glm()]. It works with any number of
#' predictors, even more than there are rows.
#' ```
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' coef(fit)
#' select_variables(fit)
#' ```
#' `mtcars |> fit_sparse(mpg ~ .)` and `fit_sparse(x, y)` work too.
#'
#' The fit uses a [shrinkage prior][prior_horseshoe], which pulls coefficients
#' that look like noise towards zero and leaves clear effects almost alone.
#' Coefficients are reported in the data's own units, and the result does not
#' depend on those units. A constant column is reported, and its coefficient is
#' 0. A response that the predictors fit to within 1e-5 of its sd, with rows to
#' spare, leaves no noise to measure and is refused.
#'
#' @section Families:
#' Write `eta = alpha + X beta + offset` for the linear predictor.
#' * `"gaussian"`: numbers with mean `eta` and sd `sigma`.
#' * `"student"`: the same with outliers. Errors are Student-t with `nu` degrees
#'   of freedom, and `nu - 2 ~ gamma(2, 0.1)`.
#' * `"binomial"`: 0 and 1, logical, two levels, or
#'   `cbind(successes, failures)`, with chance `plogis(eta)`.
#' * `"poisson"`: counts with mean `mu = exp(eta)`.
#' * `"negative_binomial"`: counts that vary more, with variance
#'   `mu + mu^2 / phi`, where `1 / sqrt(phi) ~ exponential(1)`.
#'
#' @section Factors:
#' All of a factor's levels are shrunk alike, so predictions do not depend on
#' which is the reference. The fit samples a `baseline`, and an `effect` for
#' every level. From those it works out `alpha` and `beta` in [lm()]'s coding.
#'
#' @section The scales of the prior:
#' Each coefficient of a standardised column has the prior sd `tau * lambda[j]`.
#' `tau` says how large effects are overall, in units of `y`. `lambda[j]` lets
#' one of them escape the shrinkage, and is infinite for an unpenalised column.
#' [shrinkage()] turns these into `kappa`, the share of an effect that is lost.
#'
#' The prior of `tau`, and `kappa`, both need `sigma`. The last three families
#' have none, so they use the sd of one row's evidence about `eta` at the mean
#' response `m`: `1 / sqrt(m (1 - m) t)` for `t` trials a row, `1 / sqrt(m)` for
#' Poissons, and `sd(y) / m` (or that, if larger) for negative binomials.
#'
#' @section For log_prob():
#' The unconstrained vector is for standardised data. It holds the coefficients
#' that have flat priors, the intercept among them; each other `beta` over its
#' prior sd; and the logs of `lambda`, `tau`, `sigma` and `c`. In an unweighted
#' Gaussian fit with no point mass, the flat coefficients are rescaled to be
#' standard normal given the rest. In other families, the family's own
#' parameters stand in place of `sigma`.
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
#'   observations each row counts as. Unlike [lm()]'s, larger weights give
#'   narrower intervals, so divide survey weights by their mean.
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
  if ("subset" %in% ...names()) {
    fail("There is no {.arg subset}. Give {.code subset(data, ...)} as data.")
  }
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
  run_fit(fit, settings, check_sigma, with_tall_start(model_spec(fit)))
}

# With more columns than rows, only sampling finds a few that together fit
# exactly.
check_sigma <- function(fit, spec) {
  if (!"sigma" %in% names(fit$dims)) {
    return(fit)
  }
  by_chain <- matrix(draws_of(fit, "sigma"), nrow(fit$draws))
  if (any(colMeans(by_chain < 1e-5 * spec$layout$y_unit) > 0.5)) {
    refuse_perfect_fit(fit$data$family == "student")
  }
  fit
}
