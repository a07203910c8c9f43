test_that("the density and gradient match plain R for each prior and option", {
  tall <- regression_data(30, 4)
  wide <- regression_data(9, 21)
  cases <- c(
    lapply(all_priors, function(prior) c(tall, list(prior = prior))),
    list(
      c(wide, list(prior = prior_horseshoe(3), unpenalized = c(2, 5))),
      c(
        wide,
        list(prior = prior_horseshoe(point_mass = FALSE), unpenalized = 2)
      ),
      c(
        wide,
        list(
          prior = prior_horseshoe_plus(point_mass = FALSE),
          intercept = FALSE
        )
      ),
      c(tall, list(unpenalized = 1, sigma_prior = 2, standardize = FALSE)),
      c(
        tall,
        list(
          prior = prior_horseshoe(global_scale = 1),
          intercept = FALSE,
          sigma_prior = "flat"
        )
      )
    )
  )
  withr::local_seed(1)
  for (case in cases) {
    fit <- unchecked(do.call(fit_sparse, c(case, iter = 20, seed = 1)))
    points <- replicate(3, rnorm(get_num_upars(fit), 0, 0.7), simplify = FALSE)
    on_each_path({
      gaps <- vapply(
        points,
        function(u) {
          log_prob(fit, u, FALSE) -
            plain_sparse_density(fit, constrain_pars(fit, u))
        },
        0
      )
      expect_lt(diff(range(gaps)), 1e-7)
    })
    point <- points[[1]]
    expect_equal(unconstrain_pars(fit, constrain_pars(fit, point)), point)
    for (adjust in c(TRUE, FALSE)) {
      slope <- numeric_gradient(function(u) log_prob(fit, u, adjust), point)
      expect_lt(relative_gap(grad_log_prob(fit, point, adjust), slope), 1e-6)
    }
  }
})

# Posterior means of beta, log sigma and log tau for one predictor, on a grid.
integrate_one_predictor <- function(x, y, prior) {
  n <- length(y)
  z <- (x - mean(x)) / rms(x)
  estimate <- sum(z * y) / n
  rss <- sum((y - mean(y) - z * estimate)^2)
  logs <- seq(-17.9, 18, by = 0.4)
  slab <- is.finite(prior$slab_scale)
  grid <- expand.grid(
    sigma = exp(seq(-1.2, 1.2, by = 0.1)),
    tau = exp(logs),
    lambda = exp(if (prior$family == "student_t") logs / 4 else logs / 1.3),
    c = if (slab) exp(seq(-3, 4, by = 0.35)) else Inf
  )
  with(grid, {
    variance <- 1 / ((tau * lambda)^-2 + c^-2)
    weight <- sigma^-(n - 2) *
      exp(-rss / 2 / sigma^2) *
      dnorm(estimate, 0, sqrt(variance + sigma^2 / n)) *
      lambda *
      plain_lambda_density(lambda, prior) *
      tau *
      dcauchy(tau, 0, sigma / sqrt(n)) *
      if (slab) c * plain_slab_density(c, prior, rms(y)) else 1
    beta <- estimate * variance / (variance + sigma^2 / n) / rms(x)
    colSums(weight * cbind(beta, log(sigma), log(tau))) / sum(weight)
  })
}

careful_nuts <- list(algorithm = "nuts", control = list(adapt_delta = 0.995))

test_that("both algorithms match numerical integration at p = 1", {
  skip_long()
  data <- regression_data(20, 1, beta = 0.5)
  for (prior in all_priors) {
    truth <- integrate_one_predictor(data$x, data$y, prior)
    for (sampler in list(NULL, careful_nuts)) {
      arguments <- c(data, list(prior = prior, iter = 10000, seed = 1), sampler)
      draws <- extract(unchecked(do.call(fit_sparse, arguments)))
      expect_means(
        with(draws, cbind(beta, log(sigma), log(tau))),
        truth,
        chains = 4
      )
    }
  }
})

log_scales <- function(fit) {
  draws <- as.array(fit, c("kappa", "lp__"), include = FALSE)
  scales <- !grepl("alpha|beta", dimnames(draws)[[3]])
  draws[, , scales] <- log(draws[, , scales])
  draws
}

test_that("exact updates and NUTS agree, on tall and on wide data", {
  skip_long()
  tall <- regression_data(45, 36, beta = c(0.6, -0.4))
  wide <- c(regression_data(8, 20, beta = 1), sigma_prior = 1)
  roomy <- c(regression_data(34, 40, beta = 0.5))
  cases <- c(
    lapply(all_priors, function(prior) c(tall, list(prior = prior))),
    lapply(all_priors, function(prior) {
      c(wide, list(prior = replace(prior, "point_mass", FALSE)))
    }),
    list(c(roomy, list(prior = prior_horseshoe(2))))
  )
  for (case in cases) {
    fits <- lapply(list(NULL, careful_nuts), function(sampler) {
      unchecked(do.call(fit_sparse, c(case, iter = 3000, seed = 1, sampler)))
    })
    expect_same_posterior(log_scales(fits[[1]]), log_scales(fits[[2]]))
  }
})

test_that("the lasso on diabetes is near Park and Casella's", {
  data <- read_regression("diabetes")
  fit <- fit_sparse(data$x, data$y, prior_lasso(), seed = 1)
  published <- c(bmi = 524, ltg = 522, map = 307, sex = -215)
  table <- summary(fit, "beta")$summary[
    match(names(published), colnames(data$x)),
  ]
  expect_lt(max(abs(table[, "50%"] - published) / table[, "sd"]), 1 / 3)
})

test_that("the defaults converge on collinear and on wide data", {
  sets <- list(
    read_regression("diabetes64"),
    read_regression("eyedata"),
    regression_data(100, 1000, beta = c(3, -2, 1.5, -1, 0.5))
  )
  for (data in sets) {
    expect_lte(convergence(fit_sparse(data$x, data$y, seed = 1))$rhat, 1.01)
  }
})

test_that("with far more columns than rows, the default finds the few", {
  data <- regression_data(60, 500, beta = c(3, -3, 2, -2))
  fit <- unchecked(fit_sparse(data$x, data$y, iter = 500, seed = 1))
  expect_identical(select_variables(fit, "kappa"), paste0("x", 1:4))
  plain <- unchecked(update(fit, prior = prior_horseshoe(point_mass = FALSE)))
  expect_gt(attr(shrinkage(plain), "effective")[["mean"]], 60)
})

test_that("the unit of y or of a column changes only that unit", {
  scaled <- transform(mtcars, mpg = 1e6 * mpg + 5, wt = wt / 1e9 + 1e-7)
  draws <- as.array(
    fit_sparse(mpg ~ ., scaled, seed = 2),
    c("beta", "tau", "sigma")
  )
  draws[, , "beta[5]"] <- draws[, , "beta[5]"] / 1e9
  expect_same_posterior(
    draws / 1e6,
    as.array(cars_fit(), c("beta", "tau", "sigma"))
  )
})

test_that("unpenalised columns have lm()'s posterior on their own", {
  data <- regression_data(40, 3)
  tiny <- prior_lasso(global_scale = 1e-12)
  data$x[, 3] <- residuals(lm(data$x[, 3] ~ data$y + data$x[, 1:2]))
  fit <- unchecked(fit_sparse(
    data$x,
    data$y,
    tiny,
    unpenalized = 1:2,
    seed = 1
  ))
  model <- lm(data$y ~ data$x[, 1:2])
  draws <- as.array(fit, c("alpha", "beta[1]", "beta[2]"))
  expect_means(draws, coef(model))
  expect_means(sweep(draws, 3, confint(model, level = 0.8)[, 1], `<`), 0.1)
  expect_identical(shrinkage(fit)$kappa[1:2], c(0, 0))
})

test_that("wide data with almost no noise is like any other, or is refused", {
  x <- regression_data(50, 300)$x
  signal <- x[, 1] - x[, 2]
  noise <- withr::with_seed(2, rnorm(50))
  plain <- prior_horseshoe(5)
  # Once the signals stand clear, sigma follows the size of the noise.
  relative <- lapply(c(1e-2, 1e-4), function(size) {
    fit <- unchecked(fit_sparse(
      x,
      signal + size * noise,
      plain,
      iter = 800,
      seed = 1
    ))
    log(as.array(fit, c("tau", "sigma")) / size)
  })
  expect_same_posterior(relative[[1]], relative[[2]])
  expect_refusal(fit_sparse(x, signal, iter = 400, seed = 1), "exactly")
})
