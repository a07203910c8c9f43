test_that("blocks and plain NUTS agree", {
  skip_long()
  options <- list(
    list(),
    list(link = "logit", skill_df = 4),
    list(label_sd = 0, band = Inf)
  )
  for (option in options) {
    fits <- lapply(c("auto", "nuts"), function(algorithm) {
      arguments <- list(small_judge(), algorithm = algorithm, seed = 2)
      unchecked(do.call(fit_post, c(arguments, option, iter = 3000)))
    })
    expect_same_posterior(as.array(fits[[1]]), as.array(fits[[2]]))
  }
})

test_that("the labels' unit and origin change nothing else", {
  judge <- small_judge()
  refit <- function(label) {
    fit_post(new_judge(replace(judge, "label", list(label))), seed = 1)
  }
  users <- ranking(small_skill_fit())
  times_seven <- ranking(refit(7 * judge$label))
  expect_identical(times_seven$user, users$user)
  expect_equal(times_seven$skill, 7 * users$skill)
  expect_equal(ranking(refit(judge$label + 1000))$skill, users$skill + 1000)
})

test_that("extreme users and problems get finite estimates", {
  solves <- 1 * outer(1:10, rep(3:7, 4), `<=`)
  solves[, 1:2] <- rep(0:1, each = 10)
  everything <- unchecked(fit_post(skill_data(solves, 1:10), seed = 1))
  solves[10, ] <- 0
  nobody <- unchecked(fit_post(skill_data(solves, 1:10), seed = 1))
  for (fit in list(everything, nobody)) {
    expect_true(all(is.finite(as.array(fit))))
  }
  users <- ranking(everything)
  expect_identical(users$user[c(1, 20)], c("2", "1"))
  expect_identical(users$rank[20], NA_integer_)
})

test_that("the tables are the draws' quantiles, in label units", {
  fit <- small_skill_fit()
  draws <- extract(fit)
  users <- ranking(fit, min_solved = 3)
  at <- match(users$user, fit$data$users)
  records <- with(
    fit$data$cells,
    tapply(problem, factor(user, 1:40), toString, default = "")
  )
  pooled <- function(prob) {
    1000 * ave(apply(draws$pf, 2, quantile, prob), records)[at]
  }
  expect_equal(users$skill, pooled(0.5))
  expect_equal(users$upper50, pooled(0.75))
  expect_identical(is.na(users$rank), users$solved < 3)
  ranked <- users[!is.na(users$rank), ]
  expect_identical(ranked$rank, seq_len(nrow(ranked)))
  ranks <- apply(-draws$pf[spread_draws(fit, 1000), at[ranked$rank]], 1, rank)
  expect_equal(ranked$rank_lower95, floor(apply(ranks, 1, quantile, 0.025)))
  expect_equal(
    difficulties(fit)$lower95,
    1000 * apply(draws$d_true, 2, quantile, 0.025)
  )
})

test_that("intervals cover the truth without a band", {
  judge <- withr::with_seed(3, simulate_judge(400, 80))
  users <- ranking(unchecked(fit_post(judge, band = Inf, seed = 1)))
  truth <- judge$truth$skill[match(users$user, judge$users)]
  covered <- mean(truth > users$lower95 & truth < users$upper95)
  expect_lt(abs(covered - 0.95), z_limit(1) * sqrt(0.95 * 0.05 / 400))
})

test_that("bad options are refused", {
  judge <- small_judge()
  expect_refusal(fit_post(matrix(1)), "skill_data")
  expect_refusal(fit_post(judge, link = "cloglog"), "\"probit\", \"logit\"")
  expect_refusal(fit_post(judge, band = -1), "at least 0")
  expect_refusal(fit_post(judge, lable_sd = 5), "Did you mean `label_sd`")
})

test_that("every figure draws", {
  for (type in c("difficulty", "solved", "users")) {
    expect_draws_a_plot(plot(small_judge(), type))
  }
  for (type in c(names(figures(small_skill_fit())), "trace", "density")) {
    expect_draws_a_plot(plot(small_skill_fit(), type))
  }
  expect_refusal(plot(small_skill_fit(), "rank"), "\"ranking\"")
})

test_that("crowded names are placed apart", {
  points <- withr::with_seed(1, cbind(rnorm(20, 3, 0.3), rnorm(20, 3.5, 0.1)))
  centres <- place_names(points, cbind(rep(0.3, 20), 0.07), c(6, 4))
  apart <- dist(centres[, 1]) >= 0.6 | dist(centres[, 2]) >= 0.14
  expect_true(all(apart))
  expect_true(all(centres[, 2] < 4))
})

test_that("with no band, users who solved little mix, and match a grid", {
  skip_long()
  withr::local_seed(1)
  judge <- simulate_judge(300, 500, try_rate = 0.2)
  fit <- unchecked(fit_post(judge, band = Inf, warmup = 200))
  few <- which(solve_counts(judge)$users %in% 1:10)
  pars_of <- function(users) {
    c(rbind(sprintf("pf[%d]", users), sprintf("q_skip[%d]", users)))
  }
  expect_gt(min(summary(fit, pars_of(few))$summary[, "n_eff"]), least_ess(fit))

  users <- head(few, 6)
  draws <- extract(fit)
  skill <- seq(-1.2, 1.6, by = 0.025)
  tries <- plogis(seq(-9, 7, by = 0.4))
  # A user's mean skill and chance of skipping, given the rest of one draw.
  given_rest <- function(user, t) {
    chance <- pnorm(outer(-draws$d_true[t, ], skill, `+`) / draws$sigma[t])
    solved <- 1:500 %in% judge$cells$problem[judge$cells$user == user]
    logs <- vapply(
      tries,
      function(r) {
        colSums(log(replace(1 - r * chance, solved, r * chance[solved]))) +
          dnorm(skill, draws$mu_pf[t], draws$s_pf[t], log = TRUE) +
          log(r * (1 - r))
      },
      skill
    )
    mass <- proportions(exp(logs - max(logs)))
    c(sum(mass * skill), 1 - sum(mass %*% tries))
  }
  exact <- lapply(users, function(user) {
    vapply(spread_draws(fit, 16), given_rest, numeric(2), user = user)
  }) |>
    do.call(what = rbind)
  expect_means(
    as.array(fit, pars_of(users)),
    rowMeans(exact),
    apply(exact, 1, sd) / 4
  )
})
