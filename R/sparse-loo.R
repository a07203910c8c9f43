#' Leave-one-out cross-validation of a regression
#'
#' Estimates how well a fit predicts a row that it has not seen. Compare fits
#' with `loo::loo_compare()`.
#'
#' It avoids refitting for each row by reweighting the draws. *Pareto k*
#' measures how unreliable that is for a row, and rows above 0.7 are left out
#' and refitted. Where columns are many, that would be most rows. So in an
#' unweighted Gaussian fit with under ten rows a column, and at most 1,000 rows,
#' the coefficients are first integrated out exactly.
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
    if (can_integrate(x)) {
      integrated <- integrated_log_lik(held_out_spec(x, 1000))
      do.call(
        psis_loo,
        c(
          list(x, integrated),
          with_defaults(list(...), list(r_eff = rep(1, ncol(integrated))))
        )
      )
    } else {
      psis_loo(x, log_lik, ...)
    }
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

can_integrate <- function(fit) {
  design <- fit$data
  design$family == "gaussian" &&
    is.null(design$weights) &&
    length(fit$dropped) == 0 &&
    nrow(design$x) <= min(10 * ncol(design$x), 1000)
}

# See src/regression/held-out.h. A flat prior is taken as a very wide normal.
held_out_spec <- function(fit, most_draws) {
  design <- fit$data
  rows <- nrow(design$x)
  work <- rows^2 * (rows + if (has_point_mass(fit)) 0 else ncol(design$x))
  draws <- spread_draws(fit, max(200, min(most_draws, 1e11 / work)))
  sigma <- c(draws_of(fit, "sigma", 1, draws))
  x <- standard_columns(design)
  penalised <- design$columns$role == "penalised"
  variances <- t(1 / scale_precisions(fit, TRUE, draws) / sigma^2)
  y <- design$y - (design$offset %||% 0)
  centre <- design$intercept * mean(y)
  wide <- 1e6 * (1 + mean((y - centre)^2) / sigma^2) / rows
  variances[design$columns$role == "flat", ] <- rep(
    wide,
    each = sum(design$columns$role == "flat")
  )
  squared <- function(name) (c(draws_of(fit, name, 1, draws)) / sigma)^2
  has_small <- "omega" %in% names(fit$dims)
  shared <- if (has_small) x[, penalised, drop = FALSE]
  x <- cbind(x, if (design$intercept) 1)
  variances <- rbind(variances, if (design$intercept) wide)
  if ("psi" %in% names(fit$dims)) {
    role <- c(design$columns$role, if (design$intercept) "flat")
    used <- role %in% c("penalised", "flat")
    factors <- factor_columns(
      x[, used, drop = FALSE],
      role[used] == "penalised"
    )
    x <- cbind(x, factors)
    variances <- rbind(variances, rep(1, ncol(factors)) %o% squared("psi"))
  }
  list(
    x = x,
    variances = variances,
    y = y - centre,
    centre = centre,
    shared = if (has_small) product(shared, shared),
    small = if (has_small) squared("omega"),
    sigma = sigma,
    cores = cores_for(length(draws) * work / 2000)
  )
}

# Each row's density given the others and the scales, with a row a draw.
integrated_log_lik <- function(spec) {
  found <- .Call(ffi_held_out_residuals, spec)
  if (anyNA(found$residuals)) {
    fail(c(
      "The fit leaves too little noise to leave a row out by formula.",
      i = "Use {.fn loo::kfold}."
    ))
  }
  stats::dnorm(
    t(found$residuals),
    0,
    spec$sigma / sqrt(t(found$precisions)),
    log = TRUE
  )
}
