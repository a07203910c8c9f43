cars <- transform(mtcars, cyl = factor(cyl))
cars_fit <- once(function() {
  fit_sparse(mpg ~ wt + cyl, cars, unpenalized = c("wt"), seed = 1)
})

test_that("lm()'s methods give what the draws do", {
  fit <- cars_fit()
  draws <- as.matrix(fit, c("alpha", "beta"))
  least_squares <- lm(mpg ~ wt + cyl, cars)
  expect_identical(dimnames(confint(fit)), dimnames(confint(least_squares)))
  expect_equal(
    c(confint(fit, "wt", 0.5)),
    quantile(draws[, 2], c(0.25, 0.75), names = FALSE)
  )
  expect_equal(vcov(fit), cov(draws), ignore_attr = TRUE)
  expect_equal(sigma(fit), mean(extract(fit, "sigma")$sigma))
  expect_equal(formula(fit), mpg ~ wt + cyl, ignore_attr = TRUE)
  expect_equal(model.frame(fit), model.frame(least_squares), ignore_attr = TRUE)
  gappy <- suppressMessages(fit_sparse(
    Ozone ~ Wind + Temp,
    airquality,
    seed = 1
  ))
  expect_identical(model.frame(gappy)$Ozone, c(na.omit(airquality$Ozone)))
})

test_that("weights() gives what it does for lm(), gaps and all", {
  expect_null(weights(cars_fit()))
  for (action in c(na.omit, na.exclude)) {
    arguments <- list(
      Ozone ~ Wind + Temp,
      airquality,
      weights = airquality$Month,
      na.action = action
    )
    fit <- unchecked(suppressMessages(
      do.call(fit_sparse, c(arguments, iter = 10))
    ))
    expect_equal(weights(fit), weights(do.call(lm, arguments)))
  }
})

test_that("the methods of generics and rstantools work", {
  skip_without("generics")
  skip_without("rstantools")
  fit <- cars_fit()
  table <- generics::augment(fit)
  expect_equal(table$.fitted + table$.resid, cars$mpg)
  expect_equal(generics::augment(fit, cars[1:2, ])$.fitted, table$.fitted[1:2])
  expect_equal(colMeans(rstantools::posterior_linpred(fit)), table$.fitted)
  bounds <- rstantools::predictive_interval(fit, 0.95)
  expect_true(all(bounds[, 1] < table$.lower & bounds[, 2] > table$.upper))
  r2 <- quantile(rstantools::bayes_R2(fit), c(0.01, 1))
  expect_lt(prod(r2 - summary(lm(mpg ~ wt + cyl, cars))$adj.r.squared), 0)
  expect_identical(
    rstantools::posterior_epred(fit, re_formula = NULL),
    rstantools::posterior_epred(fit)
  )
})

test_that("pp_check() draws leave-one-out figures", {
  skip_without("bayesplot")
  skip_without("loo")
  # The pattern leaves out ppc_loo_pit(), which bayesplot has deprecated.
  types <- sub("ppc_", "", bayesplot::available_ppc("loo_(pit_|[^p])"))
  expect_gte(length(types), 4)
  for (type in types) {
    expect_draws_a_plot(suppressWarnings(suppressMessages(bayesplot::pp_check(
      cars_fit(),
      type
    ))))
  }
  expect_refusal(bayesplot::pp_check(cars_fit(), types[1], 10), "ndraws")
})

test_that("a call with no meaning names the right one", {
  skip_without("loo")
  for (method in c(coef, fitted, residuals, sigma, confint, vcov, formula)) {
    expect_refusal(method(dice_fit()), "mixture_membership")
  }
  for (method in c(AIC, BIC, logLik, deviance, df.residual)) {
    expect_refusal(method(cars_fit()), "loo")
  }
  expect_refusal(loo::loo(dice_fit(), moment_match = TRUE), "moment_match")
  expect_refusal(loo::loo(cars_fit(), cars_fit()), "loo_compare")
  expect_refusal(residuals(cars_fit(), type = "pearson"), "type")
})

test_that("tidy() and glance() refuse options that they would not apply", {
  skip_without("generics")
  fit <- fit_sparse(mpg ~ wt + hp, mtcars, seed = 1)
  expect_refusal(generics::tidy(fit, coef_rename = TRUE), "coef_rename")
  expect_refusal(generics::tidy(fit, vcov = NULL), "vcov")
  expect_refusal(generics::glance(fit, metrics = "all"), "metrics")
})

test_that("lm()'s and rstanarm's names for arguments work", {
  skip_without("rstantools")
  fit <- cars_fit()
  expect_identical(
    predict(fit, interval = "confidence"),
    predict(fit, interval = "credible")
  )
  methods <- c(rstantools::posterior_epred, rstantools::posterior_linpred)
  for (method in methods) {
    expect_identical(method(fit, draws = 5), method(fit, ndraws = 5))
  }
  expect_equal(dim(rstantools::posterior_predict(fit, draws = 5)), c(5, 32))
  expect_refusal(
    rstantools::posterior_predict(fit, ndraws = 5, draws = 6),
    "only one"
  )
})
