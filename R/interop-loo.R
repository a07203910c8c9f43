#' @rdname hmcfit_predictive
#' @exportS3Method loo::loo
loo.hmcfit <- function(x, ...) {
  check_loo_arguments(...)
  psis_loo(x, log_lik.hmcfit(x), ...)
}

check_loo_arguments <- function(...) {
  if (any(vapply(list(...), inherits, NA, "hmcfit"))) {
    fail(
      "{.fn loo} takes one fit. Call it on each, and then
       {.fn loo::loo_compare}."
    )
  }
  check_names(list(...), c("r_eff", "save_psis", "cores", "is_method"))
}

psis_loo <- function(fit, log_lik, ..., r_eff = relative_ess(fit, log_lik)) {
  if (nrow(log_lik) < 50) {
    fail("Importance sampling needs 50 draws or more. Raise {.arg iter}.")
  }
  loo::loo(log_lik, r_eff = r_eff, ...)
}

# As loo::relative_eff(), from our own faster diagnostics.
relative_ess <- function(fit, log_lik) {
  likelihood <- exp(log_lik - rep(column_maxima(log_lik), each = nrow(log_lik)))
  dim(likelihood) <- c(dim(fit$draws)[1:2], ncol(log_lik))
  found <- summarise_array(likelihood, probs = numeric())$overall
  share <- (found[, "sd"] / found[, "mcse"])^2 / nrow(log_lik)
  unname(replace(share, !is.finite(share), 1))
}

#' @rdname hmcfit_predictive
#' @exportS3Method loo::waic
waic.hmcfit <- function(x, ...) {
  check_no_dots(...)
  loo::waic(log_lik.hmcfit(x))
}

#' @rdname hmcfit_predictive
#' @exportS3Method loo::kfold
kfold.hmcfit <- function(x, K = 10, folds = NULL, ...) {
  check_no_dots(...)
  x <- check_fit(x)
  count <- nobs(x)
  check_draws_fit(count, draw_count(x))
  folds <- folds %||% sample(rep_len(seq_len(check_count(K, 2, count)), count))
  if (
    !is.atomic(folds) ||
      length(folds) != count ||
      anyNA(folds) ||
      length(unique(folds)) < 2
  ) {
    refuse(
      folds,
      "folds",
      paste("one of two or more folds for each of", count, "observations")
    )
  }
  elpd <- numeric(count)
  converged <- vapply(
    split(seq_len(count), folds, drop = TRUE),
    function(held) {
      found <- without_verdict(held_out_log_lik(x, held, same_settings(x)))
      elpd[held] <<- log_mean_exp(found$log_lik)
      found$converged
    },
    NA
  )
  warn_of_unconverged(converged, "fold")
  pointwise <- cbind(
    elpd_kfold = elpd,
    p_kfold = log_mean_exp(log_lik.hmcfit(x)) - elpd,
    kfoldic = -2 * elpd
  )
  structure(
    list(
      estimates = pointwise_totals(pointwise),
      pointwise = pointwise,
      converged = converged
    ),
    class = c("kfold", "loo"),
    K = length(unique(folds))
  )
}

pointwise_totals <- function(pointwise) {
  cbind(
    Estimate = colSums(pointwise),
    SE = sqrt(nrow(pointwise)) * apply(pointwise, 2, stats::sd)
  )
}
