test_that("every shape holds the same draws", {
  fit <- small_skill_fit()
  draws <- extract(fit)
  expect_named(
    draws,
    c("pf", "d_true", "q_skip", "mu_pf", "s_pf", "sigma", "lp__")
  )
  expect_identical(dim(draws$pf), c(4000L, 40L))
  expect_identical(dim(draws$sigma), 4000L)
  column <- draws$d_true[, 3]
  expect_identical(c(as.array(fit)[, , "d_true[3]"]), column)
  expect_identical(as.matrix(fit, "d_true")[, 3], column)
  expect_identical(as.data.frame(fit)[["d_true[3]"]], column)
  expect_identical(c(extract(fit, "d_true[3]")[[1]]), column)
  expect_identical(dimnames(fit), dimnames(as.array(fit)))
  expect_named(extract(fit, names(draws)[-1], include = FALSE), "pf")
})

test_that("unknown parameters are refused", {
  fit <- small_skill_fit()
  expect_refusal(extract(fit, "sigam"), "Did you mean `sigma`")
  expect_refusal(extract(fit, "pf[41]"), "last element is `pf\\[40\\]`")
  expect_refusal(extract(fit, params = "pf"), "no argument called `params`")
  expect_refusal(extract(1:3), "needs a fit")
})
