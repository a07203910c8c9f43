test_that("simulate_dice() repeats the post's four calls", {
  fair <- rep(1 / 6, 6)
  loaded <- c(1 / 3, 1 / 3, rep(1 / 12, 4))
  games <- withr::with_seed(
    1,
    cbind(
      rmultinom(20, 20, fair),
      rmultinom(5, 20, loaded),
      rmultinom(10, 20, fair),
      rmultinom(5, 20, loaded)
    )
  )
  expect_equal(t(games), dice, ignore_attr = TRUE)
  expect_message(fit <- post_mixture(games, 2, seed = 1), "40 columns")
  expect_identical(fit$draws, dice_fit()$draws)
  expect_equal(predict(fit, games[, 1:3]), mixture_membership(fit)[1:3, ])
  expect_refusal(fit_mixture(diag(3) + 1, 2), "observations = ")
})

test_that("bad counts are refused with their place", {
  expect_refusal(
    post_mixture(replace(dice, 42, -1), 2),
    "negative: -1 in row 2, column 2"
  )
  expect_refusal(post_mixture(c(1, 2.5), 2), "fractional")
  expect_refusal(fit_mixture(c(1, NA), 2), "missing")
  expect_refusal(fit_mixture(c(1, Inf), 2), "too large")
  expect_refusal(
    fit_mixture(data.frame(dice, who = "a"), 2),
    "not numeric: \"who\""
  )
  expect_refusal(fit_mixture(1:3, 4), "only 3 observations")
  expect_refusal(fit_mixture(table(c(1, 1, 2)), 2), "frequencies")
  expect_refusal(fit_mixture(1:3, 2, exposure = 0:2), "positive")
  expect_refusal(fit_mixture(1:3, 2, weights = 1:2), "3 frequencies")
})

test_that("one component has its conjugate posterior", {
  fit <- post_mixture(dice, 1, seed = 1)
  expect_means(as.array(fit, "theta"), (colSums(dice) + 1) / 806)
  expect_true(all(extract(fit, "pi")$pi == 1))
})

test_that("empty rows, huge totals and spare components give no NaN", {
  fits <- unchecked(list(
    empty = fit_mixture(rbind(cbind(dice, 0), 0), 2, seed = 1),
    huge = fit_mixture(1e6 * dice[1:8, ], 2, iter = 200, seed = 1),
    spare = fit_mixture(
      dice,
      8,
      prior_pi = 0.001,
      prior_theta = 0.001,
      iter = 200,
      seed = 1
    ),
    zeros = fit_mixture(numeric(10), 2, iter = 200, seed = 1)
  ))
  for (fit in fits) {
    expect_true(all(is.finite(as.array(fit))))
    expect_true(all(is.finite(predict(fit, type = "log_density"))))
  }
  # A row with no counts says nothing, so its memberships are the weights.
  expect_equal(
    mixture_membership(fits$empty)[41, ],
    colMeans(extract(fits$empty, "pi")$pi)
  )
})

test_that("memberships, u and densities agree with plain R", {
  fit <- dice_fit()
  draws <- extract(fit)
  expect_equal(mixture_membership(fit), unname(colMeans(draws$u)))
  expect_equal(c(extract(fit, "u[3,2]")[[1]]), draws$u[, 3, 2])
  expect_identical(
    rownames(summary(fit, "theta")$summary)[1:2],
    c("theta[1,1]", "theta[1,2]")
  )
  densities <- vapply(
    1:4000,
    function(t) {
      sum(
        draws$pi[t, ] *
          apply(draws$theta[t, , ], 1, dmultinom, x = dice[5, ], size = 20)
      )
    },
    0
  )
  expect_equal(predict(fit, dice[5, ], "density"), mean(densities))
})

test_that("new data is matched by name", {
  games <- as.data.frame(dice)
  fit <- fit_mixture(games, 2, seed = 1)
  expect_equal(predict(fit, games[6:1]), mixture_membership(fit))
  expect_refusal(predict(fit, games[-1]), "column called \"V1\"")
})

test_that("every figure draws", {
  counts <- fit_mixture(InsectSprays$count, 2, seed = 1)
  for (fit in list(dice_fit(), counts)) {
    for (type in c("components", "membership", "trace")) {
      expect_draws_a_plot(plot(fit, type))
    }
  }
  expect_draws_a_plot(plot(
    dice_fit(),
    "membership",
    truth = attr(dice, "truth")
  ))
})
