# Leaving a row out of a Gaussian regression by formula, given the scales.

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
  y <- design$y - (design$offset %||% 0)
  centre <- design$intercept * mean(y)
  columns <- sampled_columns(design)
  has_small <- "omega" %in% names(fit$dims)
  shared <- columns$x[, columns$penalised, drop = FALSE]
  squared <- function(name) (c(draws_of(fit, name, 1, draws)) / sigma)^2
  factors <- if ("psi" %in% names(fit$dims)) {
    c(factor_effects(columns), list(variance = squared("psi")))
  }
  precisions <- scale_precisions(fit, design$columns$role == "penalised", draws)
  wide <- 1e6 * (1 + mean((y - centre)^2) / sigma^2) / rows
  list(
    x = cbind(columns$x, factors$x),
    variances = rbind(
      t(1 / precisions / sigma^2),
      rep(1, sum(!columns$penalised)) %o% wide,
      if (!is.null(factors)) rep(1, ncol(factors$x)) %o% factors$variance
    ),
    factors = factors,
    y = y - centre,
    centre = centre,
    shared = if (has_small) product(shared, shared),
    small = if (has_small) squared("omega"),
    sigma = sigma,
    cores = cores_for(length(draws) * work / 2000)
  )
}

# Each row's `residual` and `variance` given the others, with a row a draw.
held_out_errors <- function(spec) {
  found <- .Call(ffi_held_out_residuals, spec)
  if (anyNA(found$residuals)) {
    fail(c(
      "The fit leaves too little noise to leave a row out by formula.",
      i = "Use {.fn loo::kfold}."
    ))
  }
  list(
    residual = t(found$residuals),
    variance = spec$sigma^2 / t(found$precisions)
  )
}

error_log_lik <- function(errors) {
  stats::dnorm(errors$residual, 0, sqrt(errors$variance), log = TRUE)
}

# The errors if each row had not helped to define the factors either.
as_new_rows <- function(errors, spec) {
  factors <- spec$factors
  psi_squared <- factors$variance * spec$sigma^2
  effects <- psi_squared * (errors$residual / errors$variance) %*% factors$x
  list(
    residual = errors$residual + tcrossprod(effects, factors$missed),
    variance = errors$variance + psi_squared %o% factors$unseen
  )
}
