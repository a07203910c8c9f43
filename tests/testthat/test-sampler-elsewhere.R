local_workers <- function(env = parent.frame()) {
  skip_without("future")
  cluster <- parallelly::makeClusterPSOCK(2, rscript_libs = .libPaths())
  before <- future::plan("cluster", workers = cluster)
  withr::defer(envir = env, {
    future::plan(before)
    for (node in cluster) {
      try(close(node$con), silent = TRUE)
    }
  })
  cluster
}

test_that("a plan's workers give the same draws as threads", {
  skip_long()
  threads <- each_kind()
  local_workers()
  expect_true(has_future_plan())
  for (fit in threads) {
    again <- unchecked(update(fit))
    expect_true(identical(again$draws, fit$draws))
    expect_identical(get_sampler_params(again), get_sampler_params(fit))
  }
})

test_that("a worker that dies gives an error", {
  skip_long()
  skip_on_os("windows")
  victim <- parallel::clusterCall(local_workers(), Sys.getpid)[[1]]
  # An idle worker that dies may just be replaced, so have them ready to start.
  unchecked(fit_post(small_judge(), iter = 20))
  system(sprintf("(sleep 0.5; kill -9 %d) &", victim))
  expect_refusal(
    suppressWarnings(fit_post(small_judge(), iter = 30000, thin = 30)),
    "worker died"
  )
})

test_that("fits work inside mclapply()", {
  skip_long()
  skip_on_os("windows")
  draws <- parallel::mclapply(
    1:2,
    function(i) update(dice_fit())$draws,
    mc.cores = 2
  )
  expect_true(identical(draws, rep(list(dice_fit()$draws), 2)))
})

test_that("progress shows when asked for, but never in a knitted document", {
  skip_without("knitr")
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = TRUE)
  code <- "fit <- unchecked(fit_post(small_judge(), iter = 3000, refresh = 1))"
  shown <- capture_messages(eval(str2lang(code)))
  expect_match(shown, "Sampling.*ETA", all = FALSE)
  chunk <- c("```{r, echo = FALSE}", code, "```")
  expect_identical(
    trimws(knitr::knit(text = chunk, quiet = TRUE, envir = environment())),
    ""
  )
})
