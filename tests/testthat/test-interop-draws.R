test_that("posterior, coda and bayesplot take every kind of fit", {
  skip_without("posterior", "coda", "bayesplot")
  for (fit in each_kind()) {
    names <- names(fit)
    converters <- paste0(
      "as_draws_",
      c("array", "df", "matrix", "list", "rvars")
    )
    for (converter in converters) {
      draws <- getExportedValue("posterior", converter)(fit)
      expect_equal(posterior::ndraws(draws), 4000)
    }
    expect_identical(
      posterior::as_draws_df(fit),
      posterior::as_draws_df(posterior::as_draws(fit))
    )
    theirs <- posterior::summarise_draws(fit, "rhat")
    expect_equal(
      unname(posterior::rhat(fit)[names]),
      as.double(theirs$rhat),
      tolerance = 1e-6
    )
    expect_identical(bayesplot::rhat(fit), posterior::rhat(fit))
    chains <- coda::as.mcmc.list(fit)
    expect_identical(c(chains[[2]][, names[1]]), as.array(fit)[, 2, 1])
    expect_identical(coda::varnames(coda::as.mcmc(fit)), names)
    expect_s3_class(bayesplot::mcmc_intervals(fit, pars = names[1:2]), "ggplot")
    expect_s3_class(bayesplot::mcmc_trace(fit, pars = "lp__"), "ggplot")
    expect_s3_class(bayesplot::pp_check(fit), "ggplot")
    expect_s3_class(ggplot2::autoplot(fit, "trace"), "ggplot")
  }
})

test_that("tidy(), glance() and posterior_interval() restate the summary", {
  skip_without("generics", "rstantools")
  fit <- cars_fit()
  table <- generics::tidy(fit, "beta", conf.level = 0.8)
  expect_equal(table$estimate, unname(coef(fit)[-1]))
  expect_equal(
    cbind(table$conf.low, table$conf.high),
    rstantools::posterior_interval(as.matrix(fit, "beta"), 0.8),
    ignore_attr = TRUE
  )
  expect_equal(
    rstantools::posterior_interval(fit, pars = "tau"),
    rstantools::posterior_interval(as.matrix(fit, "tau"))
  )
  expect_identical(
    generics::glance(fit)[c("nobs", "converged")],
    data.frame(nobs = 32L, converged = TRUE)
  )
})

test_that("a saved fit answers every method in a new process", {
  skip_without(
    "posterior",
    "bayesplot",
    "loo",
    "rstantools",
    "generics",
    "rstan"
  )
  ask <- function(file) {
    library(hmcfit)
    lapply(readRDS(file), function(fit) {
      set.seed(1)
      list(
        capture.output(print(fit)),
        summary(fit),
        extract(fit),
        class(plot(fit)),
        log_prob(fit, numeric(get_num_upars(fit))),
        rstantools::log_lik(fit),
        rstantools::posterior_predict(fit, ndraws = 3),
        simulate(fit),
        nobs(fit),
        generics::tidy(fit),
        posterior::rhat(fit),
        bayesplot::neff_ratio(fit),
        suppressWarnings(loo::waic(fit))$estimates,
        dim(as_stanfit(fit)),
        suppressWarnings(update(fit, iter = 20))$draws
      )
    })
  }
  file <- withr::local_tempfile()
  saveRDS(each_kind(), file, compress = FALSE)
  expect_true(identical(
    in_new_process(ask, file),
    withr::with_preserve_seed(ask(file))
  ))
})

test_that("update() changes only what it is given", {
  expect_identical(update(dice_fit())$draws, dice_fit()$draws)
  expect_identical(
    update(counts_fit(), k = 1)$draws,
    post_mixture(InsectSprays$count, 1, seed = 1)$draws
  )
  expect_identical(
    update(small_skill_fit(), band = Inf)$draws,
    open_skill_fit()$draws
  )
  expect_identical(
    coef(update(cars_fit(), . ~ . - wt, prior = prior_lasso())),
    coef(fit_sparse(mpg ~ . - wt, mtcars, prior_lasso(), seed = 1))
  )
  expect_refusal(update(cars_fit(), . ~ . + other), "Pass `data`")
  expect_refusal(update(cars_fit(), priro = 1), "Did you mean `prior`")
})
