autoregressive <- function(iterations, chains, correlation) {
  replicate(chains, stats::filter(rnorm(iterations), correlation, "recursive"))
}

test_that("diagnostics equal the posterior package's", {
  skip_if_not_installed("posterior")
  withr::local_seed(1)
  cases <- list(
    autoregressive(1000, 4, 0.5),
    autoregressive(501, 3, -0.7),
    autoregressive(200, 1, 0.9),
    autoregressive(13, 2, 0),
    round(autoregressive(300, 4, 0.3)),
    exp(20 * autoregressive(400, 2, 0.2)),
    sweep(autoregressive(3000, 4, 0.2), 2, 1:4, `+`),
    1e6 + 1e-3 * autoregressive(400, 4, 0.2)
  )
  for (x in cases) {
    expected <- suppressWarnings(c(
      mean(x),
      sd(x),
      posterior::mcse_mean(x),
      posterior::ess_bulk(x),
      posterior::ess_tail(x),
      posterior::rhat(x),
      quantile(x, usual_probs)
    ))
    # Rounding in a mean grows with its distance from zero, in sds.
    rounding <- 1e-10 + 10 * .Machine$double.eps * abs(mean(x)) / sd(x)
    on_each_path({
      found <- summarise_array(array(x, c(dim(x), 1)))
      expect_lt(max(abs(found$overall / expected - 1), na.rm = TRUE), rounding)
      expect_false(anyNA(found$overall))
      expect_equal(found$by_chain[1, 5, ], apply(x, 2, median))
    })
  }
})

test_that("constant draws have no diagnostics", {
  found <- summarise_array(array(0.1, c(100, 2, 1)))$overall
  expect_identical(unname(found[1, 1:6]), c(0.1, 0, NA, NA, NA, NA))
})

test_that("summary() has rstan's columns, for any probs", {
  fit <- small_skill_fit()
  expect_identical(
    colnames(summary(fit)$summary),
    c(
      "mean",
      "se_mean",
      "sd",
      "2.5%",
      "25%",
      "50%",
      "75%",
      "97.5%",
      "n_eff",
      "Rhat"
    )
  )
  own <- summary(fit, c("sigma", "pf[2]"), probs = 0.1)
  draws <- as.array(fit)[, , "pf[2]"]
  expect_equal(own$summary["pf[2]", "10%"], quantile(draws, 0.1, names = FALSE))
  expect_equal(own$c_summary["pf[2]", "mean", ], colMeans(draws))
})

test_that("print() fits on a screen and ends with a verdict", {
  lines <- capture.output(print(small_skill_fit()))
  expect_lt(length(lines), 24)
  expect_lte(max(nchar(lines)), 80)
  expect_match(lines[length(lines)], "^Converged")
})
