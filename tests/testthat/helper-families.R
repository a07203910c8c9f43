regression_checks <- once(function() benchmark_code("regression-data.R"))

family_data <- function(...) regression_checks()$simulate_family(...)

fit_family <- function(data, ...) {
  unchecked(fit_sparse(data$x, data$y, family = data$family, ...))
}

plain_log_lik <- function(family, y, eta, p, trials = 1) {
  switch(
    family,
    gaussian = dnorm(y, eta, p$sigma, log = TRUE),
    student = dt((y - eta) / p$sigma, p$nu, log = TRUE) - log(p$sigma),
    binomial = dbinom(y, trials, plogis(eta), log = TRUE),
    poisson = dpois(y, exp(eta), log = TRUE),
    negative_binomial = dnbinom(y, p$phi, mu = exp(eta), log = TRUE)
  )
}

plain_dispersion_prior <- function(p) {
  sum(
    if (!is.null(p$nu)) dgamma(p$nu - 2, 2, 0.1, log = TRUE),
    if (!is.null(p$phi)) dexp(p$phi^-0.5, log = TRUE) - 1.5 * log(p$phi)
  )
}

# On the constrained scale, for a prior with no point mass.
plain_family_density <- function(fit, p) {
  design <- fit$data
  prior <- fit$options$prior
  weights <- design$weights %||% rep(1, length(design$y))
  spread <- function(x) sqrt(cov.wt(cbind(x), weights, method = "ML")$cov[1])
  on <- design$columns$role == "penalised"
  offset <- design$offset %||% 0
  eta <- c(p$alpha + design$x %*% p$beta) + offset
  sd <- 1 /
    sqrt((p$tau * p$lambda)^-2 + (p$c %||% Inf)^-2) /
    apply(design$x, 2, spread)
  sigma <- p$sigma %||% pseudo_sigma(design)
  unit <- if (is.null(p$sigma)) 1 else spread(design$y - offset)
  sum(
    weights * plain_log_lik(design$family, design$y, eta, p, design$trials),
    dnorm(p$beta, 0, sd, log = TRUE)[on],
    log(plain_lambda_density(p$lambda[on], prior)),
    dcauchy(p$tau, 0, sigma / sqrt(sum(weights)), log = TRUE) - log(sigma),
    if (!is.null(p$c)) log(plain_slab_density(p$c, prior, unit)),
    plain_dispersion_prior(p)
  )
}

# A calibration case. The prior of tau is absolute, since its usual scale is
# taken from the response.
family_case <- function(
  family,
  rows,
  columns,
  point_mass = FALSE,
  prior = prior_horseshoe
) {
  has_sigma <- family %in% c("gaussian", "student")
  prior <- prior(global_scale = 0.2)
  prior$point_mass <- point_mass
  function() {
    x <- matrix(rnorm(rows * columns), rows) + 1.5 * rnorm(rows)
    x <- sweep(x, 2, sqrt(colMeans(x^2)), `/`)
    lambda <- prior_families[[prior$family]]$draw(columns, prior$df)
    p <- list(
      tau = 0.2 * if (point_mass) sqrt(3 / rchisq(1, 3)) else abs(rcauchy(1))
    )
    if (point_mass) {
      p$share <- if (family %in% c("gaussian", "student")) {
        rbeta(1, 5, 2 * columns / 3)
      } else {
        rbeta(1, 1, max(columns / 20, 1))
      }
      lambda <- lambda * (runif(columns) < p$share)
    }
    p$c <- if (!has_sigma) 2 * sqrt(4 / rchisq(1, 4))
    p$sigma <- if (has_sigma) half_normal(1)
    p$nu <- if (family == "student") 2 + rgamma(1, 2, 0.1)
    p$phi <- if (family == "negative_binomial") rexp(1)^-2
    p$beta <- rnorm(columns) /
      sqrt((p$tau * lambda)^-2 + (p[["c"]] %||% Inf)^-2)
    if (point_mass && family == "gaussian") {
      part <- rbeta(1, 0.15, 0.5)
      p$omega <- p$sigma * sqrt(part / columns)
      p$psi <- p$sigma * sqrt(rgamma(1, 0.15) / rgamma(1, 0.5) / columns)
      p$sigma <- p$sigma * sqrt(1 - part)
      p$beta <- p$beta + drop(plain_small_root(x, p) %*% rnorm(columns))
    }
    eta <- drop(x %*% p$beta)
    y <- suppressWarnings(regression_families[[family]]$random(eta, p, 3))
    own <- list(
      family = family,
      intercept = FALSE,
      sigma_prior = if (has_sigma) 1 else "jeffreys"
    )
    list(
      fit = function(...) {
        response <- if (family == "binomial") cbind(y, 3 - y) else y
        do.call(fit_sparse, c(list(x, response, prior, ...), own))
      },
      usable = isTRUE(sd(y) > 0 && max(abs(y)) < 1000),
      truth = p,
      measure = function(p) {
        c(
          vapply(p, `[`, 0, 1),
          eta = sum(x[1, ] * p$beta),
          largest = max(abs(p$beta))
        )
      }
    )
  }
}
