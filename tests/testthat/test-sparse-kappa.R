test_that("each density integrates to 1 and matches its prior's draws", {
  withr::local_seed(1)
  count <- 1e5
  for (prior in all_priors[1:4]) {
    for (a in c(0.1, 1, 10)) {
      # On the logit scale, where the spikes at 0 and 1 are tame.
      mass_below <- function(kappa) {
        integrate(
          function(u) dkappa(plogis(u), prior, a) * dlogis(u),
          -70,
          min(qlogis(kappa), 36),
          rel.tol = 1e-7
        )$value
      }
      expect_equal(mass_below(1), 1, tolerance = 1e-6)
      cuts <- c(0.1, 0.5, 0.9)
      expected <- vapply(cuts, mass_below, 0)
      seen <- ecdf(rkappa(count, prior, a))(cuts)
      error <- sqrt(pmax(expected * (1 - expected), 1 / count) / count)
      expect_lt(max(abs(seen - expected) / error), z_limit(36))
    }
  }
})

test_that("the horseshoe's is Beta(1/2, 1/2) at a = 1", {
  kappa <- c(-1, 1e-9, 0.2, 0.5, 0.99, 2, NA)
  expect_equal(dkappa(kappa), dbeta(kappa, 0.5, 0.5))
})

test_that("on an orthogonal design, beta is (1 - kappa) times least squares", {
  x <- sweep(poly(1:60, 6), 2, c(1, 5, 0.1, 2, 3, 10), `*`)
  y <- withr::with_seed(1, 1 + drop(x[, 1:3] %*% c(8, 0.5, 20)) + rnorm(60))
  least_squares <- coef(lm(y ~ x))[-1]
  for (prior in all_priors) {
    for (standardize in c(TRUE, FALSE)) {
      draws <- extract(unchecked(fit_sparse(
        x,
        y,
        prior,
        standardize = standardize,
        seed = 1
      )))
      expect_means(
        draws$beta - sweep(1 - draws$kappa, 2, least_squares, `*`),
        0,
        chains = 4
      )
    }
  }
})

test_that("the figure draws, and a slab is refused", {
  expect_draws_a_plot(plot_shrinkage_prior())
  expect_refusal(dkappa(0.5, prior_horseshoe(slab_scale = 1)), "slab_scale")
  expect_refusal(dkappa(0.5, prior_lasso), "a prior such as")
})
