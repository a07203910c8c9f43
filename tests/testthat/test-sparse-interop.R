cars <- transform(mtcars, cyl = factor(cyl))
formula <- mpg ~ wt + cyl + log(hp)
cars_fit <- once(function() fit_sparse(formula, cars, seed = 1))

test_that("emmeans averages the fit's own predictions", {
  skip_without("emmeans")
  means <- emmeans::emmeans(cars_fit(), "cyl")
  grid <- data.frame(
    wt = mean(cars$wt),
    hp = mean(cars$hp),
    cyl = factor(c(4, 6, 8))
  )
  expect_equal(
    summary(means, point.est = mean)$emmean,
    unname(predict(cars_fit(), grid))
  )
})

test_that("tidybayes adds the fit's own draws", {
  skip_unless_newest()
  fit <- fit_sparse(am ~ wt + hp, mtcars, seed = 1)
  by_row <- function(table, name) c(tapply(table[[name]], table$.row, mean))
  new <- mtcars[1:3, ]
  expect_equal(
    by_row(tidybayes::add_epred_draws(new, fit), ".epred"),
    predict(fit, new),
    ignore_attr = TRUE
  )
  expect_equal(
    by_row(tidybayes::add_linpred_draws(new, fit), ".linpred"),
    predict(fit, new, type = "link"),
    ignore_attr = TRUE
  )
  predicted <- tidybayes::add_predicted_draws(new, fit, ndraws = 100)
  expect_setequal(predicted$.prediction, 0:1)
  expect_setequal(tidybayes::spread_draws(fit, beta[term])$term, c("wt", "hp"))
})

test_that("marginaleffects' intervals are the posterior's", {
  skip_unless_newest()
  fit <- cars_fit()
  slopes <- marginaleffects::avg_slopes(fit)
  bounds <- function(term) {
    c(t(slopes[slopes$term == term, c("conf.low", "conf.high")]))
  }
  expect_equal(bounds("wt"), c(confint(fit, "wt")), tolerance = 1e-5)
  expect_equal(bounds("cyl"), c(t(confint(fit, c("cyl6", "cyl8")))))
  expect_equal(
    bounds("hp"),
    c(confint(fit, "log(hp)")) * mean(1 / cars$hp),
    tolerance = 1e-4
  )
  logistic <- fit_sparse(am ~ wt + hp, mtcars, seed = 1)
  expect_equal(
    marginaleffects::avg_predictions(logistic)$estimate,
    median(rowMeans(posterior_epred.hmcfit(logistic)))
  )
})

test_that("modelsummary sets a fit beside lm()'s, term by term", {
  skip_unless_newest()
  table <- modelsummary::modelsummary(
    list(lm = lm(formula, cars), sparse = cars_fit()),
    statistic = "conf.int",
    output = "data.frame"
  )
  estimates <- table[table$statistic == "estimate", ]
  expect_identical(estimates$term, c(names(coef(cars_fit())), "sigma"))
  expect_equal(
    as.numeric(estimates$sparse),
    round(unname(c(coef(cars_fit()), sigma(cars_fit()))), 3)
  )
})

test_that("modelsummary gives odds ratios when asked", {
  skip_unless_newest()
  fit <- fit_sparse(am ~ wt + hp, mtcars, seed = 1)
  table <- modelsummary::modelsummary(
    fit,
    "data.frame",
    exponentiate = TRUE,
    fmt = 6
  )
  expect_equal(
    as.numeric(table[table$term == "hp", 4][1]),
    exp(coef(fit)[["hp"]]),
    tolerance = 1e-5
  )
})
