test_that("threads within a chain give the same draws", {
  skip_on_cran()
  judge <- withr::with_seed(1, simulate_judge(700, 330, try_rate = 0.2))
  judge$label[1:40] <- NA
  for (options in list(
    list(attempts = "skip"),
    list(attempts = "popularity", sigma = "problem")
  )) {
    draws <- lapply(1:3, function(cores) {
      arguments <- list(judge, chains = 1, cores = cores, iter = 30, seed = 1)
      unchecked(do.call(fit_skill, c(arguments, options)))$draws
    })
    expect_true(
      identical(draws[[1]], draws[[2]]) && identical(draws[[1]], draws[[3]])
    )
  }
})

test_that("the mesh's error is small, however rarely users skip", {
  judge <- withr::with_seed(1, simulate_judge(8, 3000))
  for (link in c("probit", "logit")) {
    fit <- quick_skill_fit(judge, band = Inf, link = link)
    p <- draw_as_list(fit, 1)
    for (q_skip in c(0.9, 0.3, 0.001)) {
      p$q_skip[] <- q_skip
      fit$draws[1, 1, 3008 + 1:8] <- q_skip
      fit <- seal(fit)
      plain <- colSums(plain_cells(
        p,
        cell_kinds(judge, fit$options),
        fit$options
      ))
      # An error of 0.01 in a user's log likelihood moves a mean by under 0.01
      # sd.
      on_each_path(expect_lt(max(abs(log_lik.hmcfit(fit)[1, ] - plain)), 0.01))
    }
  }
})

test_that("a judge of over 2^31 cells fits", {
  skip_on_cran()
  judge <- withr::with_seed(1, simulate_judge(50000, 45000, try_rate = 1e-4))
  fit <- unchecked(fit_post(judge, chains = 1, iter = 4, seed = 1))
  expect_true(all(is.finite(ranking(fit)$skill)))
  expect_identical(nrow(recommend(fit, judge$users[1:30])), 150L)
})

test_that("draws that would not fit are refused with what would", {
  small_skill_fit()
  withr::local_options(hmcfit.memory_limit = 3.5e6)
  judge <- small_judge()
  expect_refusal(
    fit_post(judge, cores = 1),
    "thin = 2` or `pars = c\\(\"pf\", \"d_true\"\\)"
  )
  expect_identical(
    nrow(unchecked(fit_post(judge, cores = 1, thin = 2))$draws),
    500L
  )
  fit <- fit_post(judge, cores = 1, pars = c("pf", "d_true"), seed = 1)
  expect_identical(
    as.array(fit),
    as.array(small_skill_fit(), "q_skip", include = FALSE)
  )
  expect_identical(ranking(fit)$skill, ranking(small_skill_fit())$skill)
  expect_refusal(extract(fit, "q_skip"), "did not keep")
  expect_refusal(log_lik.hmcfit(fit), "did not keep")
})

advi <- function(fitter, ...) {
  suppressMessages(fitter(..., algorithm = "advi", seed = 1))
}

test_that("ADVI finds the best mean-field fit to a normal", {
  covariance <- 0.7^abs(outer(1:4, 1:4, `-`)) * outer(10^(-2:1), 10^(-2:1))
  spec <- list(
    model = "elliptical",
    dim = 4,
    precision = solve(covariance),
    df = Inf
  )
  settings <- sampler_settings(list(algorithm = "advi", seed = 1), 0)
  job <- list(init = rep(NA_real_, 4), kept = 1:4)
  draws <- run_chains(spec, settings, job)$draws[, 1, 1:4]
  sds <- 1 / sqrt(diag(spec$precision))
  expect_lt(max(abs(colMeans(draws) / sds)), z_limit(4) / sqrt(1000))
  expect_lt(
    max(abs(apply(draws, 2, sd) / sds - 1)),
    z_limit(4) * sqrt(1 / 2000 + 1 / 833)
  )
})

test_that("ADVI's skills follow the sampler's on AOJ", {
  skip_long()
  skills <- function(fit) stored_summary(fit, "pf")[, "50%"]
  expect_gt(cor(skills(advi(fit_post, aoj())), skills(aoj_fit())), 0.99)
})

test_that("ADVI is labelled approximate wherever it is shown", {
  fits <- list(
    advi(fit_skill, small_judge()),
    advi(fit_sparse, mpg ~ ., mtcars),
    advi(fit_mixture, dice, 2)
  )
  tables <- list(ranking, coef, mixture_clusters)
  for (i in 1:3) {
    expect_output(print(fits[[i]]), "Approximate.*Pareto k")
    expect_message(
      table <- summary(fits[[i]])$summary,
      class = "hmcfit_approximate"
    )
    expect_true(all(is.na(table[, c("n_eff", "Rhat")])))
    expect_message(tables[[i]](fits[[i]]), class = "hmcfit_approximate")
    expect_match(plot(fits[[i]])$labels$title, "Approximate")
  }
})

test_that("Pareto k is the loo package's", {
  skip_without("loo")
  ratios <- withr::with_seed(1, cbind(rnorm(1000), 3 * rexp(1000)))
  theirs <- suppressWarnings(loo::psis(
    ratios,
    r_eff = c(1, 1)
  ))$diagnostics$pareto_k
  expect_equal(apply(ratios, 2, pareto_k), theirs)
})
