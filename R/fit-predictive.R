#' Likelihoods, predictions and cross-validation
#'
#' Methods for the generics of rstantools, loo and bayesplot. Call them through
#' those packages, or through one such as brms that re-exports them.
#'
#' An observation is a row of a regression, a row of a mixture (one of weight 3
#' is three), or a user of a judge.
#'
#' @section The skill model:
#' `log_lik()` has a column a user: the probability of that user's whole record,
#' given the user's own skill and chance of skipping. It can compare fits of the
#' same data that treat untouched cells alike, such as two links, but not fits
#' with different `band` or `untouched`, which are likelihoods of different
#' data. Nor does it measure prediction for a new user, since leaving a record
#' out leaves its parameters with no data: `loo()` will report high Pareto k,
#' and `kfold()` is refused.
#'
#' Predictions are of each user's number of solves or, for a `newdata` of `user`
#' and `problem`, of each solve. A fit with a band refuses them.
#'
#' @param object,x A fit.
#' @param newdata New observations, as for the model's `predict()`. For a
#'   regression's `log_lik()` they include the response.
#' @param ndraws Whole number of draws to use, evenly spaced; by default all.
#' @param draws rstanarm's name for `ndraws`.
#' @param K Whole number of folds.
#' @param folds Vector with the fold of each observation; by default random.
#' @param type String: the name of a bayesplot `ppc_*()` function, less its
#'   prefix. Those that start with `loo` predict each observation from the
#'   others, and take no `ndraws`.
#' @param nsim Whole number of data sets.
#' @param seed Whole number, for [set.seed()].
#' @param ... `exposure`, for a mixture's new counts, and `offset`, for a
#'   regression's new rows. For `loo()` and `pp_check()`,
#'   arguments of those packages' functions.
#' @return What the generic's own package describes. `posterior_predict()` and
#'   `posterior_epred()` of multinomials have a third dimension, for categories.
#' @name hmcfit_predictive
#' @examplesIf rlang::is_installed(c("loo", "rstantools"))
#' fit <- fit_sparse(mpg ~ wt + hp + qsec, mtcars)
#' dim(rstantools::posterior_predict(fit, ndraws = 100))
#' loo::kfold(fit, K = 3)
NULL

#' @rdname hmcfit_predictive
#' @exportS3Method rstantools::log_lik
log_lik.hmcfit <- function(object, newdata = NULL, ...) {
  object <- check_fit(object)
  pointwise_log_lik(object, newdata, ...)
}

#' @rdname hmcfit_predictive
#' @exportS3Method rstantools::posterior_predict
posterior_predict.hmcfit <- function(
  object,
  newdata = NULL,
  ndraws = NULL,
  ...,
  draws = NULL
) {
  object <- check_fit(object)
  draws <- chosen_draws(object, ndraws, draws)
  predictive_draws(object, newdata, draws, TRUE, ...)
}

#' @rdname hmcfit_predictive
#' @exportS3Method rstantools::posterior_epred
posterior_epred.hmcfit <- function(
  object,
  newdata = NULL,
  ndraws = NULL,
  ...,
  draws = NULL
) {
  object <- check_fit(object)
  draws <- chosen_draws(object, ndraws, draws)
  predictive_draws(object, newdata, draws, FALSE, ...)
}

chosen_draws <- function(fit, ndraws, draws = NULL) {
  if (!is.null(ndraws) && !is.null(draws)) {
    fail("{.arg draws} is another name for {.arg ndraws}. Give only one.")
  }
  spread_draws(
    fit,
    check_count(
      ndraws %||% draws %||% draw_count(fit),
      max = draw_count(fit),
      arg = "ndraws"
    )
  )
}

# Working on a result takes a few copies of it.
check_draws_fit <- function(observations, draws) {
  check_memory(
    24 * observations * draws,
    "Use fewer draws, or fewer observations at a time."
  )
}

#' @rdname hmcfit_predictive
#' @importFrom stats nobs simulate
#' @export
nobs.hmcfit <- function(object, ...) {
  object <- check_fit(object)
  NROW(observed(object))
}

#' @rdname hmcfit_predictive
#' @export
simulate.hmcfit <- function(object, nsim = 1, seed = NULL, ...) {
  object <- check_fit(object)
  if (!is.null(seed)) {
    before <- get0(".Random.seed", globalenv())
    on.exit(rlang::env_bind(
      globalenv(),
      .Random.seed = before %||% rlang::zap()
    ))
    set.seed(check_count(seed, -.Machine$integer.max))
  }
  draws <- sample.int(
    draw_count(object),
    check_count(nsim, max = 1e6),
    replace = TRUE
  )
  sets <- asplit(predictive_draws(object, NULL, draws, TRUE, ...), 1)
  sets <- lapply(sets, function(set) if (is.matrix(set)) set else c(set))
  names(sets) <- paste0("sim_", seq_along(sets))
  structure(sets, class = "data.frame", row.names = seq_len(NROW(sets[[1]])))
}

#' @rdname hmcfit_predictive
#' @exportS3Method bayesplot::pp_check
pp_check.hmcfit <- function(object, type = "dens_overlay", ndraws = 50, ...) {
  object <- check_fit(object)
  figures <- sub("^ppc_", "", bayesplot::available_ppc())
  figure <- getExportedValue(
    "bayesplot",
    paste0("ppc_", check_choice(type, figures))
  )
  y <- as.double(observed(object))
  if (startsWith(type, "loo")) {
    if (!missing(ndraws)) {
      fail("Leave-one-out figures choose their draws. Leave out {.arg ndraws}.")
    }
    return(loo_figure(figure, object, y, ...))
  }
  replicates <- posterior_predict.hmcfit(object, ndraws = ndraws)
  known <- !is.na(y)
  figure(
    y[known],
    matrix(replicates, nrow(replicates))[, known, drop = FALSE],
    ...
  )
}

loo_figure <- function(figure, fit, y, ...) {
  rlang::check_installed("loo")
  if (length(y) != nobs(fit)) {
    fail(
      "Leave-one-out figures need one number an observation. Use another
       {.arg type}."
    )
  }
  draws <- leave_one_out_draws(fit)
  psis <- loo::psis(-draws$log_lik, r_eff = NA)
  weights <- if ("psis_object" %in% names(formals(figure))) {
    list(psis_object = psis)
  } else {
    list(lw = stats::weights(psis))
  }
  do.call(figure, c(list(y, draws$replicates), weights, list(...)))
}

#' @export
leave_one_out_draws.hmcfit <- function(fit) {
  list(
    replicates = matrix(posterior_predict.hmcfit(fit), ncol = nobs(fit)),
    log_lik = log_lik.hmcfit(fit)
  )
}
