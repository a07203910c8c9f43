# The first category's share differs by component, so that ordering can work.
separated_fit <- function(k) {
  theta <- cbind(1:k / k, diag(k) + 0.1)
  x <- withr::with_seed(
    k,
    t(vapply(
      rep(1:k, 3 * (1:k) + 5),
      function(own) {
        rmultinom(1, 20000, theta[own, ])
      },
      integer(k + 1)
    ))
  )
  unchecked(post_mixture(x, k, iter = 200, seed = 1))
}

test_that("every method undoes planted permutations", {
  withr::local_seed(1)
  for (k in c(2, 3, 5, 12)) {
    fit <- separated_fit(k)
    planted <- list(
      random = t(replicate(400, sample(k))),
      two_and_two = rbind(1:k, c(2:k, 1))[rep(1:2, each = 200), ]
    )
    for (permutations in planted) {
      scrambled <- unchecked(relabel_mixture(fit, permutations = permutations))
      expect_false(identical(scrambled$draws, fit$draws))
      for (method in relabel_methods) {
        undone <- unchecked(relabel_mixture(scrambled, method))
        expect_true(identical(undone$draws, fit$draws))
        expect_identical(summary(undone, "pi"), summary(fit, "pi"))
      }
    }
  }
})

test_that("the assignment solver finds the best of all permutations", {
  withr::local_seed(1)
  fit <- raw_fit(dice, 5, iter = 50)
  mcmc <- label_switching_args(fit)$mcmc
  pivot <- mcmc[pivot_draw(fit), , ]
  orders <- as.matrix(expand.grid(rep(list(1:5), 5)))
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  best <- apply(mcmc, 1, function(draw) {
    orders[which.max(apply(orders, 1, function(o) sum(draw[o, ] * pivot))), ]
  })
  expect_identical(find_permutations(fit, "pra"), unname(t(best)))
})

test_that("permutations follow label.switching's convention, and u moves too", {
  skip_if_not_installed("label.switching")
  fit <- raw_fit(dice, 3, iter = 40)
  permutations <- withr::with_seed(1, t(replicate(80, sample(3))))
  before <- extract(fit)
  after <- extract(unchecked(relabel_mixture(fit, permutations = permutations)))
  expect_equal(
    after$theta,
    label.switching::permute.mcmc(before$theta, permutations)$output,
    ignore_attr = TRUE
  )
  expect_equal(after$u[7, , ], before$u[7, , permutations[7, ]])
  expect_identical(after$lp__, before$lp__)
})

expect_same_labels <- function(ours, theirs) {
  renaming <- match(ours[1, ], theirs[1, ])
  expect_equal(ours, theirs[, renaming], ignore_attr = TRUE)
}

test_that("each method agrees with label.switching", {
  skip_if_not_installed("label.switching")
  fit <- separated_fit(3)
  # Most draws keep their labels, so that its STEPHENS can start from the
  # identity.
  planted <- withr::with_seed(
    1,
    t(replicate(400, if (runif(1) < 0.4) sample(3) else 1:3))
  )
  fit <- unchecked(relabel_mixture(fit, permutations = planted))
  for (method in relabel_methods) {
    arguments <- c(list(method = toupper(method)), label_switching_args(fit))
    capture.output(
      found <- do.call(label.switching::label.switching, arguments)
    )
    expect_same_labels(find_permutations(fit, method), found$permutations[[1]])
  }
})

test_that("Stephens's method agrees where components overlap", {
  skip_if_not_installed("label.switching")
  fit <- unchecked(post_mixture(dice, 2, iter = 400, seed = 1))
  theirs <- label.switching::stephens(label_switching_args(fit)$p)$permutations
  expect_same_labels(find_permutations(fit, "stephens"), theirs)
})

switched_dice <- once(function() {
  theta <- attr(dice, "theta")
  init <- rep(
    list(
      list(theta = theta, pi = c(0.75, 0.25)),
      list(theta = theta[2:1, ], pi = c(0.25, 0.75))
    ),
    2
  )
  expect_warning(
    fit <- post_mixture(dice, 2, relabel = "none", init = init, seed = 1),
    "label switching.*relabel_mixture"
  )
  fit
})

test_that("label switching is there to see, and does not touch predictions", {
  raw <- switched_dice()
  expect_gt(convergence(raw)$rhat, 1.3)
  repaired <- relabel_mixture(raw)
  expect_lte(convergence(repaired)$rhat, 1.01)
  expect_equal(
    predict(repaired, type = "density"),
    predict(raw, type = "density"),
    tolerance = 1e-13
  )
})

test_that("the post's own lines work", {
  skip_if_not_installed("label.switching")
  params <- extract(switched_dice())
  z <- matrix(ncol = 40, nrow = 4000)
  for (i in 1:4000) {
    z[i, ] <- apply(params$u[i, , ], 1, which.max)
  }
  capture.output(
    found <- label.switching::label.switching(
      method = "AIC",
      z = z,
      K = 2,
      mcmc = params$theta
    )
  )
  expect_gte(mean(found$clusters == mixture_clusters(dice_fit())), 0.95)
})

test_that("ordering says when its coordinate does not separate", {
  fit <- post_mixture(cbind(dice, same = 2), 2, seed = 1)
  expect_warning(
    unchecked(relabel_mixture(fit, "aic", by = "same")),
    class = "hmcfit_poor_ordering"
  )
})

test_that("chains in different modes are told apart from label switching", {
  x <- rep(c(5, 100, 400), c(30, 30, 20))
  init <- function(chain_id) {
    list(
      lambda = if (chain_id == 1) c(5, 220) else c(52, 400),
      pi = c(0.5, 0.5)
    )
  }
  expect_warning(
    post_mixture(x, 2, init = init, iter = 400, seed = 1),
    "different modes.*by chain: -?[0-9.]+, "
  )
})

test_that("bad permutations are refused", {
  expect_refusal(
    relabel_mixture(dice_fit(), permutations = matrix(1, 4000, 2)),
    "orders of the labels"
  )
  expect_refusal(
    relabel_mixture(dice_fit(), permutations = rbind(1:2)),
    "4000 x 2"
  )
  expect_refusal(relabel_mixture(small_skill_fit()), "fit_mixture")
})
