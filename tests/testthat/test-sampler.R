sample_target <- function(covariance, df, algorithm) {
  dim <- nrow(covariance)
  spec <- list(
    model = "elliptical",
    dim = dim,
    precision = chol2inv(chol(covariance)),
    df = df
  )
  settings <- sampler_settings(
    list(algorithm = algorithm, seed = 1, iter = 8000),
    0
  )
  job <- list(init = matrix(NA_real_, dim, 4), kept = seq_len(dim))
  run_chains(spec, settings, job)$draws[, , seq_len(dim)]
}

expect_target <- function(covariance, df = Inf) {
  for (algorithm in c("auto", "nuts")) {
    draws <- sample_target(covariance, df, algorithm)
    unit <- sweep(draws, 3, sqrt(diag(covariance)), `/`)
    for (p in c(0.02, 0.5, 0.8, 0.98)) {
      expect_means(unit < qt(p, df), p)
    }
    same_sign <- unit[, , 1, drop = FALSE] * unit[, , 2, drop = FALSE] > 0
    expect_means(same_sign, 0.5 + asin(cov2cor(covariance)[1, 2]) / pi)
  }
}

test_that("both samplers recover a badly scaled normal", {
  expect_target(diag(100^(-3:3)))
})

test_that("both samplers recover a correlated normal", {
  expect_target(0.9^abs(outer(1:5, 1:5, `-`)))
})

test_that("both samplers recover a heavy-tailed target", {
  expect_target(diag(3), df = 3)
})

short_fit <- function(...) unchecked(fit_post(small_judge(), iter = 60, ...))

test_that("a seed gives the same draws on any number of cores", {
  for (algorithm in c("auto", "nuts")) {
    one <- short_fit(seed = 5, cores = 1, algorithm = algorithm)
    two <- short_fit(seed = 5, cores = 2, algorithm = algorithm)
    expect_identical(as.array(one), as.array(two))
    expect_identical(summary(one), summary(two))
  }
  expect_false(identical(as.array(one)[, 1, ], as.array(one)[, 2, ]))
})

test_that("set.seed() decides the draws, and `seed` leaves R's stream alone", {
  draws <- function(seed) withr::with_seed(seed, as.array(short_fit()))
  expect_identical(draws(1), draws(1))
  expect_false(identical(draws(1), draws(2)))
  withr::local_seed(1)
  before <- .Random.seed
  short_fit(seed = 1)
  expect_identical(.Random.seed, before)
})

test_that("iter, warmup and thin mean what they do in rstan", {
  expect_identical(dim(as.array(small_skill_fit()))[1:2], c(1000L, 4L))
  whole <- as.array(short_fit(seed = 1))
  expect_identical(nrow(whole), 30L)
  expect_identical(
    as.array(short_fit(seed = 1, thin = 7)),
    whole[seq(1, 30, 7), , ]
  )
  expect_identical(nrow(as.array(short_fit(warmup = 0))), 60L)
})

test_that("init takes a function or a list, in part or whole", {
  start <- function(fit) constrain_pars(fit, fit$sampler$starts[, 2])
  by_chain <- short_fit(init = function(chain_id) list(sigma = chain_id / 10))
  expect_equal(start(by_chain)$sigma, 0.2)
  whole <- start(by_chain)
  expect_equal(start(short_fit(init = rep(list(whole), 4))), whole)
  expect_equal(start(short_fit(init = 0))$mu_pf, 0)
  expect_refusal(short_fit(init = list(sigma = 1)), "each of the 4 chains")
  expect_refusal(short_fit(init = function() list(sigma = -1)), "outside")
  expect_refusal(short_fit(init = function() list(pf = 1)), "40 numbers")
  expect_error(short_fit(init = function() list(sigma = 1e-30)), "no start")
})

test_that("bad sampler arguments are refused", {
  expect_refusal(short_fit(warmup = 100), "below `iter`.*iter = 1100")
  expect_refusal(short_fit(chanis = 2), "Did you mean `chains`")
  expect_refusal(short_fit(chains = 1.5), "whole number")
  expect_refusal(short_fit(control = list(delta = 1)), "adapt_delta")
})

test_that("a fit that has not converged warns, with the remedy", {
  expect_warning(
    fit <- fit_post(small_judge(), iter = 40, seed = 1),
    "iter = 160",
    class = "hmcfit_unconverged"
  )
  expect_output(print(fit), "Not converged")
})
