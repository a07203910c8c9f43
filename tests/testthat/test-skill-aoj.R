test_that("the band gives the known cell counts", {
  counts <- function(edges) {
    options <- list(band = 200, edges = edges, untouched = "unknown")
    bounds <- matrix(judge_sides(aoj(), options)$users$bounds, 3)
    cells <- solved_cells(aoj())
    position <- position_in(order(aoj()$label))
    easy <- sum(bounds[1, ]) -
      sum(position[cells$problem] < bounds[1, cells$user])
    hard <- sum(bounds[3, ] - bounds[2, ])
    plain <- table(cell_kinds(aoj(), options))
    expect_equal(c(easy, hard), as.vector(plain[c("skipped", "failed")]))
    as.vector(plain[c("solved", "skipped", "failed", "either")])
  }
  expect_identical(aoj()$scale, 1000)
  expect_equal(counts("exact"), c(74169, 120569, 160588, 252674))
  expect_equal(counts("floating")[2:3], c(128152, 163096))
})

test_that("floating edges give the published results", {
  fit <- fit_post(aoj(), edges = "floating", seed = 1)
  sigma <- summary(fit, "sigma")$summary
  expect_lt(abs(sigma[, "50%"] - 0.077), 0.001)
  expect_lt(max(abs(sigma[, c("2.5%", "97.5%")] - c(0.074, 0.079))), 0.0015)
  users <- ranking(fit)
  expect_true(users$rank[users$user == "asi1024"] %in% 33:43)
  problems <- difficulties(fit)
  expect_gt(problems$difficulty[problems$problem == "2710"], 500)
  expect_lt(problems$difficulty[problems$problem == "1185"], 810)
})

test_that("the default call converges", {
  table <- summary(aoj_fit())$summary
  expect_lte(max(table[, "Rhat"]), 1.01)
  expect_gte(min(table[, "n_eff"]), 400)
})

expect_stan_posterior <- function(fit) {
  stan <- read.csv(shared_file("aoj_stan.csv", root = "HMCFIT_REFERENCE"))
  draws <- as.array(fit)[, , stan$variable]
  means <- mean_and_error(draws)
  squares <- mean_and_error(sweep(draws, 3, means$mean)^2)
  sd <- sqrt(squares$mean)
  gaps <- means$mean - stan$mean
  errors <- sqrt(means$error^2 + stan$mcse_mean^2)
  sd_scores <- (sd - stan$sd) /
    sqrt((squares$error / sd / 2)^2 + stan$mcse_sd^2)
  expect_lt(max(abs(c(gaps / errors, sd_scores))), 5)
  expect_lt(abs(stats::sd(sd_scores) - 1), 0.2)
  # All levels share one error along the shift and one along the stretch, so
  # their scores' sd is mostly the size of those two. It is judged without them.
  level <- grepl("^(pf|d_true)", stan$variable)
  shared <- lm(gaps[level] ~ stan$mean[level], weights = errors[level]^-2)
  expect_lt(stats::sd(residuals(shared) / errors[level]), 1.2)
  expect_lt(abs(stats::sd((gaps / errors)[!level]) - 1), 0.2)
  # The shift has an exact answer: the prior's pull along it averages zero.
  centre <- mean(fit$data$label) / 1000
  pull <- rowSums(draws_of(fit, "d_true") - centre) /
    0.1^2 +
    draws_of(fit, "mu_pf") -
    centre
  expect_means(pull, 0, chains = 4)
}

test_that("both algorithms give Stan's posterior", {
  skip_long()
  expect_stan_posterior(aoj_fit())
  # Plain NUTS crawls along the shift and the stretch. With 4,000 draws sigma's
  # ESS is near 20, too few for Monte Carlo errors to be estimated.
  nuts <- unchecked(fit_post(
    aoj(),
    algorithm = "nuts",
    iter = 4500,
    warmup = 500,
    thin = 4,
    seed = 1
  ))
  expect_stan_posterior(nuts)
})

local_mirror <- function(env = parent.frame()) {
  mirror <- withr::local_tempdir(.local_envir = env)
  withr::local_envvar(
    HMCFIT_DATA = NA,
    R_USER_CACHE_DIR = file.path(mirror, "cache"),
    .local_envir = env
  )
  withr::local_options(
    hmcfit.aoj_url = paste0("file://", mirror),
    .local_envir = env
  )
  mirror
}

test_that("the data is downloaded once, until the cache is cleared", {
  files <- shared_file("aoj", "data.csv")
  files <- c(files, shared_file("aoj", "names.json"))
  expected <- aoj()
  mirror <- local_mirror()
  file.copy(files, mirror)
  expect_identical(aoj_data(), expected)
  unlink(file.path(mirror, basename(files)))
  expect_identical(aoj_data(), expected)
  clear_aoj_cache()
  expect_refusal(aoj_data(), "Could not download")
  file.copy(files, mirror)
  dir.create(file.path(aoj_cache(), "data.csv", "in the way"), recursive = TRUE)
  expect_refusal(aoj_data(), "could not rename")
})

test_that("a failed or corrupt download is named, and leaves nothing", {
  mirror <- local_mirror()
  expect_refusal(aoj_data(), "Could not download.*aoj_data\\(dir\\)")
  writeLines("half a file", file.path(mirror, "data.csv"))
  expect_refusal(aoj_data(), "corrupt")
  expect_length(list.files(file.path(mirror, "cache"), recursive = TRUE), 0)
  expect_refusal(aoj_data(mirror), "does not hold")
  writeLines("[]", file.path(mirror, "names.json"))
  expect_refusal(aoj_data(mirror), "checksum differs")
})
