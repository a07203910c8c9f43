quick_fit <- function(...) unchecked(fit_sparse(..., iter = 200, seed = 1))

flowers <- transform(iris, heavy = Petal.Width > 1)

test_that("formulas give lm()'s columns, however the call is written", {
  formula <- Sepal.Length ~ Species *
    Petal.Length +
    poly(Sepal.Width, 2) +
    heavy
  fit <- quick_fit(formula, flowers)
  expect_named(coef(fit), names(coef(lm(formula, flowers))))
  expect_identical(coef(flowers |> quick_fit(formula)), coef(fit))
  expect_identical(
    coef(quick_fit(data = flowers, formula = formula)),
    coef(fit)
  )
  expect_equal(predict(fit, flowers[c(7, 101), 6:1]), fitted(fit)[c(7, 101)])
  expect_equal(unname(fitted(fit) + residuals(fit)), flowers$Sepal.Length)
  expect_named(
    coef(quick_fit(Sepal.Length ~ Species, flowers, intercept = FALSE)),
    names(coef(lm(Sepal.Length ~ Species - 1, flowers)))
  )
  expect_equal(
    coef(fit_sparse(mtcars[-1], mtcars$mpg, seed = 1)),
    coef(cars_fit())
  )
})

test_that("names with spaces, braces or Japanese stay text", {
  data <- mtcars[c("mpg", "wt", "hp", "qsec")]
  names(data) <- c("\u71c3\u8cbb", "car weight", "\u99ac\u529b", "{stop()}")
  fit <- quick_fit(data[-1], data[[1]], unpenalized = "car weight")
  expect_named(coef(fit), c("(Intercept)", names(data)[-1]))
  expect_equal(predict(fit, data[4:1]), fitted(fit))
  skip_if_not(l10n_info()$`UTF-8`)
  by_formula <- quick_fit(
    reformulate(".", as.name(names(data)[1])),
    data,
    unpenalized = "car weight"
  )
  expect_equal(unname(coef(by_formula)), unname(coef(fit)))
})

test_that("rows with missing values are reported", {
  data <- replace(mtcars, cbind(c(2, 5), c(1, 3)), NA)
  expect_message(
    fit <- quick_fit(mpg ~ ., data, na.action = na.exclude),
    "2 rows"
  )
  expect_output(print(fit), "Left out 2 rows")
  expect_identical(unname(which(is.na(residuals(fit)))), c(2L, 5L))
  expect_message(plain <- quick_fit(data[-1], data$mpg), "2 rows")
  expect_equal(coef(plain), coef(fit))
  expect_refusal(
    quick_fit(mpg ~ ., data, na.action = na.fail),
    "missing values"
  )
  expect_true(all(is.na(predict(fit, data[5, ], "prediction"))))
})

test_that("constant and duplicated columns get the right answer", {
  x <- cbind(one = 0.1, as.matrix(mtcars[-1]))
  expect_message(fit <- fit_sparse(x, mtcars$mpg, seed = 1), "Constant.*one")
  expect_equal(coef(fit)[-2], coef(cars_fit()))
  expect_identical(coef(fit)[["one"]], 0)
  data <- regression_data(50, 2)
  twins <- unchecked(fit_sparse(
    cbind(data$x, data$x[, 1]),
    data$y,
    iter = 8000,
    seed = 1
  ))
  beta <- extract(twins, "beta")$beta
  expect_means(beta[, 1] - beta[, 3], 0, chains = 4)
  expect_lt(
    abs(mean(beta[, 1] + beta[, 3]) - coef(lm(data$y ~ data$x))[2]),
    sd(beta[, 1] + beta[, 3])
  )
})

test_that("data with no proper posterior is refused", {
  data <- regression_data(20, 3)
  wide <- regression_data(20, 40)
  expect_refusal(quick_fit(data$x, rep(2, 20)), "constant")
  expect_refusal(quick_fit(data$x, data$x %*% 1:3), "exactly")
  expect_refusal(fit_sparse(wide$x, 3 * wide$x[, 7] + 1, iter = 2), "exactly")
  expect_refusal(
    quick_fit(wide$x[c(1, 1:20), ], wide$y[c(1, 1:20)]),
    "repeated rows"
  )
  expect_refusal(
    quick_fit(wide$x, wide$y, prior_horseshoe(global_scale = 1)),
    "sigma_prior"
  )
  expect_refusal(
    quick_fit(data$x[, c(1, 1, 2)], data$y, unpenalized = 1:2),
    "combination"
  )
  expect_refusal(quick_fit(data$x[1:2, ], data$y[1:2]), "too few rows")
})

test_that("bad input is refused with its cause", {
  data <- regression_data(20, 3)
  expect_refusal(
    quick_fit(replace(data$x, 22, Inf), data$y),
    "infinite.*\"x2\""
  )
  expect_refusal(
    quick_fit(data$x, replace(data$y, 1, -Inf)),
    "infinite.*response"
  )
  expect_refusal(quick_fit(t(data$x), data$y), "3 rows, but `y` has 20")
  expect_refusal(quick_fit(iris[-1], iris[[1]]), "Species.*formula")
  expect_refusal(quick_fit(Species ~ ., iris), "numeric response")
  expect_refusal(quick_fit(mpg ~ 1, mtcars), "0 predictors")
  expect_refusal(
    quick_fit(mpg ~ ., mtcars, unpenalized = "wgt"),
    "Did you mean `wt`"
  )
  expect_refusal(
    quick_fit(mpg ~ ., mtcars, prior_horseshoe(10)),
    "below the 10"
  )
  fit <- quick_fit(Sepal.Length ~ Species + Petal.Width, iris)
  expect_refusal(
    predict(fit, data.frame(Species = "rose", Petal.Width = 1)),
    "new level rose"
  )
  expect_refusal(predict(fit, iris["Species"]), "Petal.Width")
  expect_refusal(
    predict(quick_fit(data$x, data$y), data$x[, -1]),
    "needs the fit's 3"
  )
})

test_that("intervals are the quantiles of the draws", {
  fit <- cars_fit()
  draws <- extract(fit)
  means <- c(draws$alpha) + draws$beta %*% t(fit$data$x)
  credible <- predict(fit, interval = "credible", level = 0.8)
  expect_equal(credible[, "upr"], apply(means, 2, quantile, 0.9))
  expect_equal(credible[, "fit"], colMeans(means))
  upper <- predict(fit, interval = "prediction")[, "upr"]
  covered <- colMeans(pnorm((rep(upper, each = 4000) - means) / c(draws$sigma)))
  expect_lt(max(abs(covered - 0.975)), z_limit(32) * sqrt(0.975 * 0.025 / 4000))
})

test_that("shrinkage and selection find a sparse truth", {
  data <- regression_data(100, 20)
  fit <- fit_sparse(data$x, data$y, seed = 1)
  expect_identical(select_variables(fit), c("x1", "x2"))
  table <- shrinkage(fit)
  expect_identical(
    select_variables(fit, "kappa"),
    table$term[table$kappa < 0.5]
  )
  expect_equal(attr(table, "effective")[["mean"]], sum(1 - table$kappa))
  expect_output(print(table), "Effective number")
  for (type in c("coefficients", "shrinkage", "trace")) {
    expect_draws_a_plot(plot(fit, type))
  }
})

test_that("the C matrix product equals R's on every path", {
  withr::local_seed(1)
  a <- matrix(rnorm(301 * 70), 301)
  b <- matrix(rnorm(259 * 70), 259)
  on_each_path({
    expect_equal(product(a, b), tcrossprod(a, b))
  })
})
