all_families <- names(regression_families)

test_that("each family's density, gradient and log_lik() match plain R", {
  withr::local_seed(1)
  for (family in all_families) {
    for (prior in all_priors[c(1, 3, 4)]) {
      data <- family_data(family, 29, 5)
      weights <- c(0, runif(28, 0.5, 2))
      offset <- rnorm(29, 0, 0.3)
      fit <- fit_family(
        data,
        prior,
        weights = weights,
        offset = offset,
        unpenalized = 2,
        iter = 20
      )
      points <- replicate(
        3,
        rnorm(get_num_upars(fit), 0, 0.4),
        simplify = FALSE
      )
      on_each_path({
        gaps <- vapply(
          points,
          function(u) {
            log_prob(fit, u, FALSE) -
              plain_family_density(fit, constrain_pars(fit, u))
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
      p <- draw_as_list(fit, 3)
      eta <- c(p$alpha + data$x %*% p$beta) + offset
      expect_equal(
        log_lik.hmcfit(fit)[3, ],
        weights * plain_log_lik(family, data$y, eta, p)
      )
    }
  }
})

test_that("with a point mass, the gradient is the density's", {
  withr::local_seed(1)
  for (family in all_families) {
    for (prior in all_priors[1:2]) {
      fit <- fit_family(family_data(family, 11, 19), prior, iter = 20)
      expect_true(has_point_mass(fit))
      point <- rnorm(get_num_upars(fit), 0, 0.4)
      slope <- numeric_gradient(function(u) log_prob(fit, u), point, 1e-6)
      expect_lt(relative_gap(grad_log_prob(fit, point), slope), 1e-5)
    }
  }
})

test_that("exact updates and NUTS agree in each family, tall and wide", {
  skip_long()
  withr::local_seed(1)
  for (family in all_families) {
    for (size in list(c(40, 6), c(12, 14))) {
      data <- family_data(family, size[1], size[2], c(0.8, -0.5), rho = 0.8)
      draws <- lapply(c("auto", "nuts"), function(algorithm) {
        fit <- fit_family(
          data,
          weights = if (size[1] == 40) rep(1:2, 20),
          algorithm = algorithm,
          iter = 3000,
          control = list(adapt_delta = 0.95)
        )
        scales <- intersect(
          c("tau", "sigma", "nu", "phi", "c", "share"),
          names(fit$dims)
        )
        eta <- link_drawer(fit, fit$data)(1:12)
        array(
          cbind(eta, log(as.matrix(fit, scales))),
          c(1500, 4, 12 + length(scales))
        )
      })
      expect_same_posterior(draws[[1]], draws[[2]])
    }
  }
})

test_that("with a point mass, a uniform coordinate gives lambda its prior", {
  withr::local_seed(1)
  data <- family_data("binomial", 12, 5)
  chances <- c(1e-6, 0.05, 0.4, 0.7, 0.999)
  for (prior in list(prior_horseshoe, prior_horseshoe_plus)) {
    prior <- prior(point_mass = TRUE)
    fit <- fit_family(data, prior, iter = 20)
    # The intercept and betas, the lambdas, and then tau, c and the share.
    at <- c(rnorm(6), -qlogis(chances / 2), 0, 0, 0)
    p <- constrain_pars(fit, at)
    density <- function(u) {
      if (prior$family == "horseshoe") 1 / cosh(u) else 2 * u / sinh(u) / pi
    }
    tails <- vapply(
      log(p$lambda),
      \(u) integrate(density, u, Inf, rel.tol = 1e-10, abs.tol = 0)$value / pi,
      0
    )
    expect_equal(log(unname(tails)), log(chances))
    expect_equal(unconstrain_pars(fit, p), at)
    slope <- numeric_gradient(function(u) log_prob(fit, u), at)
    expect_lt(relative_gap(grad_log_prob(fit, at), slope), 1e-4)
  }
})

test_that("NUTS agrees with exact updates for the horseshoe+'s point mass", {
  skip_long()
  withr::local_seed(1)
  data <- family_data("binomial", 12, 14)
  draws <- lapply(c("auto", "nuts"), function(algorithm) {
    fit <- fit_family(data, prior_horseshoe_plus(), algorithm = algorithm)
    expect_lt(stored_summary(fit, "share")[, "rhat"], 1.05)
    log(as.array(fit, c("tau", "share")))
  })
  expect_same_posterior(draws[[1]], draws[[2]])
})

test_that("counts in the hundreds of thousands converge", {
  withr::local_seed(1)
  x <- matrix(rnorm(1000), 200)
  y <- rpois(200, exp(13 + x[, 1]))
  fit <- expect_silent(fit_sparse(x, y, family = "poisson"))
  expect_equal(coef(fit)[1:2], c(13, 1), tolerance = 1e-4, ignore_attr = TRUE)
})

test_that("each family agrees with Stan", {
  skip_long()
  withr::local_seed(1)
  checks <- regression_checks()
  for (family in checks$other_families) {
    data <- family_data(family, 80, 6)
    stan <- stan_fit(
      "glm_tuned",
      checks$stan_family_data(data),
      control = list(adapt_delta = 0.99)
    )
    pars <- c("alpha", "beta", "tau")
    expect_same_posterior(
      as.array(fit_family(data, checks$stan_prior), pars),
      as.array(stan, pars = pars)
    )
  }
})

test_that("a binary response is binomial, however it is written", {
  fit <- function(formula, ...) {
    unchecked(fit_sparse(formula, mtcars, ..., iter = 100, seed = 1))
  }
  usual <- fit(am ~ wt + hp)
  expect_output(print(usual), "logistic")
  for (same in list(
    am == 1 ~ wt + hp,
    factor(am) ~ wt + hp,
    cbind(am, 1 - am) ~ wt + hp
  )) {
    expect_identical(coef(fit(same)), coef(usual))
  }
  expect_identical(coef(fit(am ~ wt + hp, family = binomial)), coef(usual))
  expect_output(print(fit(am ~ wt + hp, family = "gaussian")), "sigma")
  eta <- with(extract(usual), c(alpha) + beta %*% t(usual$data$x))
  expect_equal(predict(usual), colMeans(plogis(eta)))
  expect_equal(predict(usual, type = "link"), colMeans(eta))
})

test_that("a weight of 2 is the row twice, and an offset follows newdata", {
  data <- transform(warpbreaks, hours = rep(1:3, 18), twice = rep(1:2, 27))
  fit <- function(...) {
    unchecked(fit_sparse(..., family = "poisson", iter = 60, seed = 1))
  }
  weighted <- fit(
    breaks ~ wool + tension,
    data,
    weights = twice,
    offset = log(hours)
  )
  repeated <- fit(
    breaks ~ wool + tension + offset(log(hours)),
    data[rep(1:54, data$twice), ]
  )
  point <- seq(-1, 1, length.out = get_num_upars(weighted))
  expect_equal(grad_log_prob(weighted, point), grad_log_prob(repeated, point))
  for (own in list(weighted, repeated, unchecked(update(weighted)))) {
    expect_equal(
      predict(own, transform(data, hours = 2 * hours)),
      2 * predict(own, data)
    )
    expect_refusal(predict(own, warpbreaks), "hours")
  }
  expect_identical(unchecked(update(weighted))$draws, weighted$draws)
  by_vector <- fit(cbind(data$twice), data$breaks, offset = log(data$hours))
  expect_refusal(predict(by_vector, cbind(1:2)), "offset")
  expect_equal(predict(by_vector, cbind(1), offset = 0), predict(by_vector)[1])
})

test_that("a survey's large weights give glm()'s logistic estimates", {
  cars <- transform(mtcars, people = 1000 * carb)
  fit <- unchecked(
    fit_sparse(am ~ wt, cars, weights = people, iter = 400, seed = 1)
  )
  plain <- glm(am ~ wt, binomial, cars, weights = carb)
  # The prior and the Monte Carlo error are each far under a posterior sd.
  errors <- sqrt(diag(vcov(plain)) / 1000)
  expect_lt(max(abs(coef(fit) - coef(plain)) / errors), 0.5)
})

test_that("sigma is found however many observations the weights make", {
  cars <- transform(mtcars, people = 1e7 * carb)
  fit <- fit_sparse(mpg ~ wt + hp, cars, weights = people, seed = 1)
  plain <- lm(mpg ~ wt + hp, cars, weights = people)
  total <- sum(cars$people)
  # One posterior sd is 1 / sqrt(2 total) of sigma.
  expect_equal(
    sigma(fit),
    sqrt(deviance(plain) / total),
    tolerance = 0.5 / sqrt(2 * total)
  )
  expect_output(print(fit), "count the rows as 900,000,000 observations")
})

test_that("chains start near the posterior of tall counts, factors and all", {
  data <- withr::with_seed(1, {
    x <- rnorm(300)
    g <- gl(3, 100)
    data.frame(x, g, y = rpois(300, exp(6 + 2 * x + (g == 2))))
  })
  fit <- unchecked(
    fit_sparse(y ~ x + g, data, family = "poisson", iter = 10, seed = 1)
  )
  spec <- with_tall_start(model_spec(fit))
  expect_equal(
    drop(spec$x %*% spec$guess),
    unname(predict(glm(y ~ x + g, poisson, data))),
    tolerance = 1e-6
  )
  separated <- unchecked(fit_sparse(x > 0 ~ I(x), data, iter = 10, seed = 1))
  expect_equal(with_tall_start(model_spec(separated))$guess[1], 0)
})

test_that("bad responses, weights and terms are refused by name", {
  fit <- function(...) fit_sparse(..., data = mtcars, iter = 10)
  expect_refusal(
    fit(mpg ~ wt, family = "poisson"),
    "whole numbers.*row 3 has 22.8"
  )
  expect_refusal(fit(gear ~ wt, family = "binomial"), "0 or 1.*row 1 has 4")
  expect_refusal(fit(am ~ wt, family = binomial("probit")), "logit link")
  expect_refusal(fit(mpg ~ wt, weights = wt - 3), "`weights` must be 0 or more")
  expect_refusal(
    fit(mpg ~ wt, weights = hp / sum(hp)),
    "add up to only 1.*by their mean"
  )
  expect_refusal(
    fit(carb ~ wt + offset(log(am)), family = "poisson"),
    "offset of row Hornet 4 Drive is -Inf"
  )
  expect_refusal(fit(mpg ~ wt, subset = am == 1), "subset\\(data")
  expect_refusal(fit(am ~ wt, sigma_prior = 1), "no sigma")
  expect_refusal(fit(mpg ~ wt + (1 | cyl)), "1 \\| cyl.*not supported")
  expect_refusal(
    fit(mpg ~ scale(poly(wt, 2))),
    "scale\\(poly\\(wt, 2\\)\\).*rebuilt"
  )
  expect_refusal(fit(mpg ~ hp + I(wt - mean(wt))), "mean\\(wt\\).*rebuilt")
  expect_refusal(
    fit(wt > 3 ~ hp + I(wt + 0), unpenalized = 2),
    "I\\(wt \\+ 0\\).*separates"
  )
  expect_refusal(
    fit(I(am * (cyl < 8)) ~ hp + factor(cyl), unpenalized = "factor(cyl)"),
    "cyl\\)8.*separates"
  )
})

test_that("a slab keeps a separating column's mean finite", {
  fit <- fit_sparse(wt > 3.3 ~ hp + I(wt + 0), mtcars, seed = 1)
  expect_true(coef(fit)[[3]] > 3 && coef(fit)[[3]] < 30)
})

test_that("each family predicts, selects, and has loo() and pp_check()", {
  skip_without("loo", "bayesplot")
  withr::local_seed(1)
  # Drawn first, since what the calls below take from the random stream differs
  # between processors and packages' versions.
  sets <- lapply(all_families, family_data, 250, 8, c(1, -1))
  for (data in sets) {
    fit <- fit_family(data, chains = 2, iter = 500, warmup = 150)
    bounds <- predict(fit, interval = "prediction")
    expect_gt(
      mean(data$y >= bounds[, "lwr"] & data$y <= bounds[, "upr"]),
      0.95 - z_limit(5) * sqrt(0.05 / 250)
    )
    expect_setequal(order(shrinkage(fit)$kappa)[1:2], data$at)
    expect_identical(select_variables(fit), paste0("x", data$at))
    expect_true(is.finite(loo::loo(fit)$estimates[1]))
    expect_draws_a_plot(bayesplot::pp_check(
      fit,
      "hist",
      ndraws = 3,
      binwidth = 1
    ))
  }
})
