all_priors <- list(
  prior_horseshoe(),
  prior_horseshoe_plus(),
  prior_lasso(),
  prior_student_t(4),
  prior_horseshoe(slab_scale = 0.5)
)

regression_data <- function(n, p, beta = c(2, -1), seed = 1) {
  withr::with_seed(seed, {
    x <- matrix(rnorm(n * p), n) + 0.5 * rnorm(n)
    list(x = x, y = 3 + drop(x %*% c(beta, numeric(p))[1:p]) + rnorm(n))
  })
}

read_regression <- function(name) {
  table <- read.csv(shared_file("regression", paste0(name, ".csv")))
  list(x = as.matrix(table[-1]), y = table$y)
}

cars_fit <- once(function() fit_sparse(mpg ~ ., mtcars, seed = 1))

# The density of lambda, written apart from the C code.
plain_lambda_density <- function(lambda, prior) {
  switch(
    prior$family,
    horseshoe = 2 * dcauchy(lambda),
    horseshoe_plus = 4 * log(lambda) / (pi^2 * (lambda^2 - 1)),
    lasso = 2 * lambda * dexp(lambda^2, 1 / 2),
    student_t = 2 * dgamma(lambda^-2, prior$df / 2, prior$df / 2) / lambda^3
  )
}

plain_slab_density <- function(c, prior, y_sd) {
  rate <- prior$slab_df * (prior$slab_scale * y_sd)^2 / 2
  2 * dgamma(c^-2, prior$slab_df / 2, rate) / c^3
}

rms <- function(x, centred = TRUE) sqrt(mean((x - centred * mean(x))^2))

# On the constrained scale and in the data's units.
plain_sparse_density <- function(fit, p) {
  design <- fit$data
  options <- fit$options
  prior <- options$prior
  on <- design$columns$role == "penalised"
  unit <- if (options$standardize) {
    apply(design$x, 2, rms, design$intercept)
  } else {
    1
  }
  sd <- 1 / sqrt((p$tau * p$lambda)^-2 + (p$c %||% Inf)^-2) / unit
  odds <- (prior$expected_nonzero %||% (sum(on) / 2)) / sum(on)
  odds <- odds / (1 - odds)
  tau_scale <- prior$global_scale %||% (odds * p$sigma / sqrt(length(design$y)))
  sum(
    dnorm(
      design$y,
      (p$alpha %||% 0) + design$x %*% p$beta,
      p$sigma,
      log = TRUE
    ),
    dnorm(p$beta, 0, sd, log = TRUE)[on],
    log(plain_lambda_density(p$lambda[on], prior)),
    dcauchy(p$tau, 0, tau_scale, log = TRUE),
    if (!is.null(p$c)) {
      log(plain_slab_density(p$c, prior, rms(design$y, design$intercept)))
    },
    if (identical(options$sigma_prior, "jeffreys")) -log(p$sigma),
    if (is.numeric(options$sigma_prior)) {
      dnorm(p$sigma, 0, options$sigma_prior, log = TRUE)
    }
  )
}

# A root of the small effects' prior covariance, for standardised wide data with
# no flat column but an intercept.
plain_small_root <- function(x, p, intercept = FALSE) {
  parts <- svd(x / sqrt(ncol(x)), nv = ncol(x))
  spread <- head(parts$d^2, nrow(x) - intercept)
  ratio <- nrow(x) / (ncol(x) + intercept)
  usual <- median(c(spread, if (intercept) 0))
  edge <- usual * (1 + sqrt(ratio))^2 / (1 - ratio / 3)
  excess <- pmax(spread - 1.1 * edge, 0)
  unseen <- 1.5 * usual * sum(excess / spread^2) / nrow(x)
  along <- c(excess / spread, rep(unseen, ncol(x) - length(spread)))
  parts$v %*% diag(sqrt(p$omega^2 + (p$psi %||% 0)^2 * along))
}
