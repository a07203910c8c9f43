#' Leave-one-out cross-validation of a regression
#'
#' Estimates how well a fit predicts a row that it has not seen. Compare fits
#' with `loo::loo_compare()`.
#'
#' It avoids refitting for each row by reweighting the draws. *Pareto k*
#' measures how unreliable that is for a row, and rows above 0.7 are left out
#' and refitted. Where columns are many, that would be most rows. So in an
#' unweighted Gaussian fit with under ten rows a column, and at most 1,000 rows,
#' the coefficients are first integrated out exactly. If the fit has `psi` (see
#' [prior_horseshoe()]), each row has helped to define the columns' common
#' factors. It is scored as if it had not, by an approximation.
#'
#' The leave-one-out figures of `bayesplot::pp_check()` are made in the same
#' way, but refit no row.
#'
#' @param x A fit from [fit_sparse()].
#' @param refits Whole number: the most rows to refit, worst first.
#' @param ... Arguments of `loo::loo()`.
#' @return What `loo::loo()` gives. Its attribute `refitted` numbers those rows.
#' @exportS3Method loo::loo
#' @examplesIf requireNamespace("loo", quietly = TRUE)
#' loo::loo(fit_sparse(mpg ~ ., mtcars))
loo.sparse_fit <- function(x, ..., refits = 10) {
  x <- check_fit(x)
  check_loo_arguments(...)
  refits <- check_count(refits, min = 0)
  log_lik <- log_lik.hmcfit(x)
  fitted <- log_mean_exp(log_lik)
  result <- suppressWarnings(
    if (can_integrate(x)) integrated_loo(x, ...) else psis_loo(x, log_lik, ...)
  )
  k <- result$diagnostics$pareto_k
  worst <- utils::head(order(-k)[seq_len(sum(k > 0.7, na.rm = TRUE))], refits)
  elpd <- result$pointwise[, "elpd_loo"]
  elpd[worst] <- refitted_elpd(x, worst)
  result$diagnostics$pareto_k[worst] <- 0
  left <- sum(result$diagnostics$pareto_k > 0.7, na.rm = TRUE)
  if (left > 0) {
    cli::cli_warn(c(
      "Pareto k is still above 0.7 for {left} row{?s}, so this may flatter the
       fit.",
      i = "Raise {.arg refits}, or use {.fn loo::kfold}."
    ))
  }
  structure(with_elpd(result, elpd, fitted), refitted = worst)
}

integrated_loo <- function(fit, ..., r_eff = rep(1, nobs(fit))) {
  spec <- held_out_spec(fit, 1000)
  errors <- held_out_errors(spec)
  log_lik <- error_log_lik(errors)
  result <- psis_loo(fit, log_lik, ..., r_eff = r_eff)
  if (!is.null(spec$factors)) {
    log_weights <- log(importance_weights(log_lik))
    as_new <- error_log_lik(as_new_rows(errors, spec))
    result$pointwise[, "elpd_loo"] <- result$pointwise[, "elpd_loo"] +
      log_mean_exp(log_weights + as_new) -
      log_mean_exp(log_weights + log_lik)
  }
  result
}

#' @export
leave_one_out_draws.sparse_fit <- function(fit) {
  if (!can_integrate(fit)) {
    return(NextMethod())
  }
  spec <- held_out_spec(fit, 1000)
  errors <- held_out_errors(spec)
  as_new <- if (is.null(spec$factors)) errors else as_new_rows(errors, spec)
  means <- rep(observed(fit), each = length(spec$sigma)) - as_new$residual
  list(
    replicates = means + sqrt(as_new$variance) * stats::rnorm(length(means)),
    log_lik = error_log_lik(errors)
  )
}

refitted_elpd <- function(fit, rows) {
  settings <- same_settings(fit)
  settings[c("chains", "own_length")] <- list(min(settings$chains, 2L), TRUE)
  vapply(
    rows,
    function(row) {
      log_mean_exp(
        without_verdict(held_out_log_lik(fit, row, settings))$log_lik
      )
    },
    0
  )
}

with_elpd <- function(result, elpd, fitted) {
  result <- unclass(result)
  parts <- cbind(elpd_loo = elpd, p_loo = fitted - elpd, looic = -2 * elpd)
  result$pointwise[, colnames(parts)] <- parts
  result$estimates[] <- pointwise_totals(parts)
  # Older versions of loo repeat the estimates under names of their own.
  repeats <- paste0(rep(c("", "se_"), each = 3), colnames(parts))
  result[intersect(repeats, names(result))] <- result$estimates[
    repeats %in% names(result)
  ]
  structure(result, class = c("psis_loo", "importance_sampling_loo", "loo"))
}
