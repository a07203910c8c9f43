# data-raw/saved-fits.R wrote each file when its format was current. Never
# rewrite one.
test_that("fits and data saved in every format open whole", {
  files <- dir(test_path("saved"), "^format", full.names = TRUE)
  expect_length(files, format_version)
  for (file in files) {
    saved <- readRDS(file)
    expect_output(print(saved$judge), "A judge")
    expect_s3_class(quick_skill_fit(saved$judge), "skill_fit")
    for (kind in names(saved$fits)) {
      fit <- saved$fits[[kind]]
      answers <- saved$answers[[kind]]
      expect_output(print(fit), "chain")
      expect_equal(extract(fit), answers$draws)
      # Rhat ranks distances from the median, and the last bit decides whether
      # the two middle draws tie. So it repeats only for draws that are stored.
      table <- summary(fit)$summary
      stored <- dimnames(fit$draws)$parameters
      expect_equal(table[stored, ], answers$summary[stored, ])
      expect_equal(table[, -ncol(table)], answers$summary[, -ncol(table)])
      expect_equal(log_lik.hmcfit(fit), answers$log_lik, tolerance = 1e-5)
      expect_equal(
        log_prob(fit, numeric(get_num_upars(fit))),
        answers$log_prob,
        tolerance = 1e-5
      )
      expect_draws_a_plot(plot(fit))
      expect_identical(dim(unchecked(update(fit))$draws), dim(fit$draws))
    }
  }
})

test_that("a later format is refused by name", {
  fit <- small_skill_fit()
  fit$format <- format_version + 1L
  expect_refusal(summary(fit), "later hmcfit.*Upgrade")
})
