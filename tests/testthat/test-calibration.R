# `make calibrate` runs every case and both algorithms, at greater length.

test_that("the default samplers are calibrated", {
  skip_long()
  withr::local_seed(1)
  cases <- calibration_cases()
  quick <- c(
    "skill",
    "skill: own sigmas",
    "skill: on the mesh",
    "popularity: on the mesh",
    "popularity: over time",
    "tall: defaults",
    "gaussian: point mass",
    "binomial: tall",
    "binomial: point mass",
    "poisson: tall",
    "negative_binomial: tall",
    "student: tall",
    grep("^mixture|^exam", names(cases), value = TRUE),
    "tall: horseshoe",
    "tall: lasso",
    "wide: horseshoe"
  )
  for (case in cases[quick]) {
    ranks <- calibration_ranks(case, 120, iter = 400, warmup = 150)
    expect_gt(calibration_p_value(ranks), 1e-3 / length(quick))
  }
})

test_that("the test fails without a Jacobian term", {
  skip_long()
  withr::local_seed(1)
  # Leaving out tau's Jacobian divides the density by tau.
  without <- function(fit) {
    sample(draw_count(fit), ranked_draws, prob = 1 / draws_of(fit, "tau"))
  }
  ranks <- calibration_ranks(
    sparse_case(prior_horseshoe(), 12, 4),
    120,
    iter = 2000,
    pick = without
  )
  expect_lt(calibration_p_value(ranks), 1e-3 / 7)
})

test_that("the ECDF test rejects uniform ranks as often as it says", {
  withr::local_seed(1)
  p <- replicate(400, ecdf_p_value(sample(0:ranked_draws, 30, TRUE)))
  expect_lt(abs(mean(p < 0.2) - 0.2), z_limit(1) * sqrt(0.2 * 0.8 / 400))
})
