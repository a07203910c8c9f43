test_that("small effects are drawn from their normal posterior", {
  withr::local_seed(1)
  x <- matrix(rnorm(12 * 30), 12) + 1.5 * rnorm(12)
  x <- sweep(x, 2, sqrt(colMeans(x^2)), `/`)
  y <- rowMeans(x) + rnorm(12)
  fit <- unchecked(fit_sparse(x, y, intercept = FALSE, iter = 20))
  # The betas, the lambdas (all zero), tau, the dispersions and the share.
  point <- c(rnorm(30), rep(-5, 30), 0, 0.3, -0.5, 1, 0)
  count <- get_num_upars(fit) - length(point)
  at <- function(noise) constrain_pars(fit, c(point, noise))
  p <- at(numeric(count))
  prior <- tcrossprod(plain_small_root(x, p))
  gain <- prior %*% t(solve(x %*% prior %*% t(x) + diag(p$sigma^2, 12), x))
  expect_equal(c(p$beta), c(gain %*% y))
  root <- apply(diag(count), 2, function(noise) c(at(noise)$beta - p$beta))
  expect_equal(tcrossprod(root), prior - gain %*% x %*% prior)

  scales <- 62:64
  expect_equal(unconstrain_pars(fit, p)[scales], point[scales])
  point <- rnorm(get_num_upars(fit), 0, 0.4)
  slope <- numeric_gradient(function(u) log_prob(fit, u), point, 1e-6)
  expect_lt(relative_gap(grad_log_prob(fit, point), slope), 1e-5)
})

test_that("only columns with a common factor get psi", {
  withr::local_seed(1)
  x <- matrix(rnorm(40 * 200), 40)
  fit <- function(x) unchecked(fit_sparse(x, rnorm(40), iter = 20))
  expect_false("psi" %in% names(fit(x)$dims))
  # Beside so strong a factor, the intercept could pass for a second.
  shared <- fit(x + 3 * rnorm(40))
  expect_true("psi" %in% names(shared$dims))
  expect_equal(sum(model_spec(shared)$rows$factor_spread > 0), 1)
})

test_that("on wide data, intervals hold sigma and new rows", {
  skip_long()
  withr::local_seed(1)
  decaying <- 2 / 1:50
  truths <- list(
    rep(2, 5),
    rep(0.5, 5),
    decaying,
    decaying * c(1, -1),
    rep(0.1, 100)
  )
  pooled <- 0
  for (beta in truths) {
    held <- sapply(1:10, function(seed) {
      data <- regression_data(1100, 500, beta, seed)
      fit <- unchecked(
        fit_sparse(data$x[1:100, ], data$y[1:100], chains = 2, iter = 600)
      )
      sigma <- stored_summary(fit, "sigma")[, c("2.5%", "97.5%")]
      bounds <- predict(fit, data$x[-(1:100), ], interval = "prediction")
      new <- data$y[-(1:100)]
      inside <- new > bounds[, "lwr"] & new < bounds[, "upr"]
      c(prod(sigma - 1) < 0, mean(inside))
    })
    expect_gt(pbinom(sum(held[1, ]), 10, 0.95), 1e-3 / length(truths))
    expect_gt(t.test(held[2, ], mu = 0.95)$p.value, 1e-3 / length(truths))
    pooled <- pooled + sum(held[1, ])
  }
  expect_gt(pbinom(pooled, 10 * length(truths), 0.95), 1e-3)
})

test_that("leave-one-out figures of wide data err as much as real refits", {
  skip_long()
  skip_without("bayesplot")
  skip_without("loo")
  withr::local_seed(1)
  data <- regression_data(60, 300, rep(0.6, 10))
  offset <- rnorm(60, 5)
  y <- data$y + offset
  fit <- function(rows) {
    unchecked(fit_sparse(data$x[rows, ], y[rows], offset = offset[rows]))
  }
  figure <- suppressWarnings(suppressMessages(
    bayesplot::pp_check(fit(1:60), "loo_intervals")
  ))
  rows <- 1:20
  drawn <- (y - figure$data$m)[rows]
  real <- vapply(
    rows,
    function(row) {
      new <- data$x[row, , drop = FALSE]
      y[row] - predict(fit(-row), new, offset = offset[row])
    },
    0
  )
  slope <- coef(summary(lm(drawn - real ~ 0 + real)))
  expect_gt(slope[, "Pr(>|t|)"], 1e-3)
  # Otherwise noise could hide errors that are a tenth too small.
  expect_lt(slope[, "Std. Error"], 0.1 / 4)
})
