test_that("identical columns share an effect, and are reported together", {
  data <- regression_data(100, 5, beta = 1000)
  x <- cbind(data$x, data$x[, 1])
  for (weights in list(NULL, rep(1, 100))) {
    fit <- expect_silent(fit_sparse(x, data$y, weights = weights, seed = 1))
    expect_means(
      draws_of(fit, "beta", 1) - draws_of(fit, "beta", 6),
      0,
      chains = 4
    )
    path <- selection_path(fit)
    expect_identical(sum(path$selected), 1L)
    expect_setequal(c(path$term[2], path$equivalents[2]), c("x1", "x6"))
  }
  expect_draws_a_plot(plot(path))
})

test_that("predictions do not depend on the reference level", {
  data <- withr::with_seed(
    1,
    data.frame(g = gl(5, 4), x = rnorm(20), noise = rnorm(20))
  )
  data$y <- 2 * (data$g == 1) + data$x + data$noise
  fits <- lapply(c("1", "4"), function(level) {
    unchecked(fit_sparse(
      y ~ g * x,
      transform(data, g = relevel(g, level)),
      seed = 1
    ))
  })
  means <- lapply(fits, function(fit) {
    array(posterior_epred.hmcfit(fit), c(1000, 4, 20))
  })
  expect_same_posterior(means[[1]], means[[2]])
  usual <- model.matrix(y ~ g * x, data)
  expect_equal(drop(usual %*% coef(fits[[1]])), fitted(fits[[1]]))
  expect_equal(
    colMeans(as.matrix(fits[[1]], c("alpha", "beta"))),
    coef(fits[[1]]),
    ignore_attr = TRUE
  )
})

test_that("a factor enters whole, and unpenalised terms are always in", {
  data <- withr::with_seed(
    1,
    data.frame(g = gl(4, 30), a = rnorm(120), b = rnorm(120), y = rnorm(120))
  )
  data$y <- data$y + 2 * (data$g == 2)
  fit <- unchecked(fit_sparse(y ~ ., data, unpenalized = "b", seed = 1))
  expect_identical(select_variables(fit), c("g", "b"))
  expect_identical(select_variables(fit, level = 0.999), "g")
})

test_that("the search takes the terms that least squares would", {
  withr::local_seed(1)
  data <- family_data("gaussian", 30, 12, rho = 0.7)
  found <- .Call(
    ffi_search_forward,
    list(
      x = data$x,
      targets = cbind(data$y),
      term = 0:11,
      terms = 12,
      row = 4L,
      steps = 6
    )
  )
  chosen <- integer()
  for (step in 1:6) {
    residuals <- sapply(1:12, function(j) {
      qr.resid(qr(data$x[, c(chosen, j)]), data$y)
    })
    chosen <- c(chosen, which.min(colSums(residuals^2)))
    expect_equal(found$residuals[step + 1], residuals[5, chosen[step]])
  }
  expect_equal(c(found$order), chosen)
})

test_that("held-out densities and fits match the normal's own formulas", {
  factor <- sin(1:14) * 2
  designs <- list(
    list(x = regression_data(14, 9)$x + factor, scales = character()),
    list(x = withr::with_seed(1, matrix(rnorm(14 * 30), 14)), scales = "omega"),
    list(x = regression_data(14, 30)$x + factor, scales = c("omega", "psi"))
  )
  for (design in designs) {
    data <- list(x = design$x, y = regression_data(14, ncol(design$x))$y)
    fit <- unchecked(fit_sparse(data$x, data$y, iter = 100, seed = 1))
    expect_equal(intersect(c("omega", "psi"), names(fit$dims)), design$scales)
    spec <- held_out_spec(fit, 200)
    p <- draw_as_list(fit, 7)
    x <- scale(data$x) * sqrt(14 / 13)
    prior <- x %*% (t(x) * (p$tau * p$lambda)^2) + 1e7
    if ("omega" %in% design$scales) {
      prior <- prior + tcrossprod(x %*% plain_small_root(x, p, TRUE))
    }
    solved <- solve(prior[-3, -3] + diag(p$sigma^2, 13), prior[-3, ])
    fitted <- drop(data$y[-3] %*% solved)
    sd <- sqrt(prior[3, 3] + p$sigma^2 - sum(prior[-3, 3] * solved[, 3]))
    expect_equal(
      error_log_lik(held_out_errors(spec))[7, 3],
      dnorm(data$y[3], fitted[3], sd, log = TRUE),
      tolerance = 1e-4
    )
    weights <- matrix(rep(1:200 == 7, each = 14) + 0, 14)
    expect_equal(
      .Call(ffi_held_out_fits, spec, weights)[, 3] + spec$centre,
      fitted,
      tolerance = 1e-4
    )
  }
})

test_that("loo() agrees with refitting, and prefers the sparse prior", {
  skip_long()
  skip_without("loo")
  data <- regression_data(40, 150, beta = c(3, -3, 2))
  elpd <- vapply(
    list(prior_horseshoe(), prior_lasso()),
    function(prior) {
      fit <- unchecked(fit_sparse(data$x, data$y, prior, chains = 2, seed = 1))
      found <- loo::loo(fit, refits = 40)$estimates["elpd_loo", ]
      expect_lt(abs(found[[1]] - sum(refitted_elpd(fit, 1:40))), found[[2]] / 2)
      found[[1]]
    },
    0
  )
  expect_gt(elpd[1], elpd[2])
})

test_that("loo() agrees with refitting where rows help to define factors", {
  skip_long()
  skip_without("loo")
  data <- regression_data(50, 300, beta = rep(0.1, 200))
  fit <- unchecked(fit_sparse(data$x, data$y, chains = 2, iter = 500, seed = 1))
  expect_true("psi" %in% names(fit$dims))
  found <- loo::loo(fit, refits = 50)$estimates["elpd_loo", ]
  expect_lt(abs(found[[1]] - sum(refitted_elpd(fit, 1:50))), found[[2]] / 2)
})

test_that("coefficients carry their terms' names", {
  skip_without("posterior", "generics", "rstantools")
  fit <- cars_fit()
  expect_true("beta[wt]" %in% posterior::variables(posterior::as_draws(fit)))
  expect_true("beta[wt]" %in% names(posterior::as_draws_df(fit)))
  expect_identical(generics::tidy(fit, "wt")$term, "wt")
  expect_identical(
    rownames(rstantools::posterior_interval(fit, pars = "beta[wt]")),
    "wt"
  )
  expect_identical(as.array(fit, "wt"), as.array(fit, "beta[5]"))
  expect_identical(
    levels(plot(fit, "trace", pars = "wt")$data$variable),
    "beta[wt]"
  )
})

test_that("a dot stands for thousands of columns", {
  data <- withr::with_seed(
    1,
    data.frame(matrix(rnorm(20 * 3000), 20), g = gl(4, 5))
  )
  fit <- unchecked(fit_sparse(X1 ~ . - X2 + X3:X4, data, iter = 20, seed = 1))
  expect_setequal(
    names(coef(fit)),
    c("(Intercept)", paste0("X", 3:3000), paste0("g", 2:4), "X3:X4")
  )
  expect_equal(predict(fit, rev(data)), fitted(fit))
  expect_setequal(names(coef(unchecked(update(fit)))), names(coef(fit)))
})

test_that("many weak terms that predict well together are kept", {
  withr::local_seed(1)
  x <- matrix(rnorm(150 * 40), 150)
  y <- drop(x %*% rep(0.2, 40)) + rnorm(150)
  fit <- unchecked(fit_sparse(x, y))
  kept <- match(select_variables(fit), paste0("x", 1:40))
  projected <- replace(numeric(40), kept, coef(lm(fitted(fit) ~ x[, kept]))[-1])
  # The fall in squared error on new rows, whose columns are independent.
  gain <- function(beta) sum(0.2^2 - (beta - 0.2)^2)
  expect_gt(gain(projected), gain(coef(fit)[-1]) / 2)
})

test_that("a term that later ones make needless is dropped", {
  withr::local_seed(1)
  data <- data.frame(matrix(rnorm(1000), 200))
  data$sum <- data$X1 + data$X2 + rnorm(200, 0, 0.7)
  data$y <- data$X1 + data$X2 + rnorm(200, 0, 0.5)
  fit <- unchecked(fit_sparse(y ~ ., data))
  expect_identical(selection_path(fit)$term[2], "sum")
  expect_identical(select_variables(fit), c("X1", "X2"))
})

test_that("backward elimination drops the terms that refitting would", {
  withr::local_seed(1)
  data <- family_data("gaussian", 30, 12, rho = 0.7)
  space <- list(x = data$x, targets = cbind(data$y), term = c(1, 1, 1, 2:10))
  loss <- function(terms) sum(projection_residual(space, terms)^2) / 2
  terms <- 1:10
  for (drop in seq_len(most_dropped)) {
    losses <- vapply(seq_along(terms), function(i) loss(terms[-i]), 0)
    terms <- terms[-which.min(losses)]
    allowed <- min(losses) - loss(1:10) + 1e-4
    expect_identical(drop_weak_terms(space, 1:10, Inf, allowed), terms)
  }
})
