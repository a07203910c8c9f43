# Simulated regressions, for the benchmarks and for the tests.

other_families <- c("binomial", "poisson", "negative_binomial", "student")

# Columns are standardised, and neighbours are correlated.
simulate_family <- function(family, n, p, beta = c(1, -0.7, 0.4), rho = 0.4) {
  x <- matrix(rnorm(n * p), n)
  for (j in seq_len(p)[-1]) {
    x[, j] <- rho * x[, j - 1] + sqrt(1 - rho^2) * x[, j]
  }
  x <- scale(x)[, ] * sqrt(n / (n - 1))
  at <- round(seq(1, p, length.out = length(beta)))
  eta <- 0.3 + drop(x[, at, drop = FALSE] %*% beta)
  y <- switch(
    family,
    gaussian = eta + rnorm(n),
    student = eta + rt(n, 4),
    binomial = rbinom(n, 1, plogis(eta)),
    poisson = rpois(n, exp(eta)),
    negative_binomial = rnbinom(n, 3, mu = exp(eta))
  )
  list(x = x, y = y, family = family, at = at)
}

# For glm_tuned.stan, which matches stan_prior below.
stan_family_data <- function(data) {
  y <- data$y
  m <- mean(y)
  variance <- mean((y - m)^2)
  list(
    N = nrow(data$x),
    D = ncol(data$x),
    X = data$x,
    family = match(data$family, other_families),
    Y = y,
    counts = as.integer(y),
    pseudo_sigma = sqrt(switch(
      data$family,
      binomial = 1 / (m * (1 - m)),
      poisson = 1 / m,
      negative_binomial = max(variance, m) / m^2,
      1
    )),
    slab_scale = if (data$family == "student") 2 * sqrt(variance) else 2
  )
}

stan_prior <- prior_horseshoe(slab_scale = 2, point_mass = FALSE)
