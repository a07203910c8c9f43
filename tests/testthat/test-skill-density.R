test_that("the density and gradient match plain R under each option", {
  options <- list(
    list(),
    list(link = "logit"),
    list(skill_df = 4),
    list(label_sd = 0),
    list(label_sd = 50, band = 250),
    list(band = Inf),
    list(band = 0)
  )
  for (option in options) {
    expect_plain_density(do.call(
      quick_skill_fit,
      c(list(small_judge()), option)
    ))
  }
})

test_that("they match where there are enough problems to use the mesh", {
  judge <- withr::with_seed(2, simulate_judge(12, 420, sigma = 120))
  judge$label[c(5, 200)] <- NA
  expect_plain_density(quick_skill_fit(judge))
  expect_plain_density(quick_skill_fit(judge, link = "logit", band = Inf))
})

test_that("they match on AOJ, between posterior draws", {
  fit <- aoj_fit()
  points <- posterior_upars(fit, c(1, 900, 1800, 2700, 3600))
  plain <- vapply(points, plain_skill_density(fit), 0)
  slope <- plain_skill_gradient(fit, points[[1]])
  on_each_path({
    ours <- vapply(points, log_prob, 0, object = fit)
    expect_lt(diff(range(ours - plain)), 0.01)
    expect_lt(relative_gap(grad_log_prob(fit, points[[1]]), slope), 1e-4)
  })
})

test_that("they stay accurate in the far tails", {
  fit <- small_skill_fit()
  plain <- plain_skill_density(fit)
  usual <- posterior_upars(fit, 1)[[1]]
  sigma <- exp(usual[length(usual)])
  far <- list(
    replace(usual, 1, usual[1] - 40 * sigma),
    replace(usual, 2, usual[2] + 40 * sigma),
    replace(usual, 71:72, c(-25, 25)),
    replace(usual, length(usual), log(0.004))
  )
  for (point in far) {
    on_each_path({
      expect_equal(
        log_prob(fit, point) - log_prob(fit, usual),
        plain(point) - plain(usual),
        tolerance = 1e-5
      )
      slope <- plain_skill_gradient(fit, point)
      expect_lt(relative_gap(grad_log_prob(fit, point), slope), 1e-4)
    })
  }
})

test_that("lp__ is the log density of its draw", {
  fit <- small_skill_fit()
  ours <- vapply(posterior_upars(fit, 1:5), log_prob, 0, object = fit)
  expect_lt(max(abs(ours - extract(fit, "lp__")$lp__[1:5])), 0.01)
})

test_that("the Jacobian can be left out", {
  fit <- small_skill_fit()
  point <- posterior_upars(fit, 1)[[1]]
  jacobian <- function(u) {
    p <- constrain_pars(fit, u)
    sum(log(c(p$s_pf, p$sigma, p$q_skip, 1 - p$q_skip)))
  }
  with <- log_prob(fit, point, gradient = TRUE)
  without <- log_prob(fit, point, adjust_transform = FALSE, gradient = TRUE)
  expect_equal(c(with - without), jacobian(point))
  expect_equal(
    attr(with, "gradient") - attr(without, "gradient"),
    numeric_gradient(jacobian, point),
    tolerance = 1e-6
  )
})
