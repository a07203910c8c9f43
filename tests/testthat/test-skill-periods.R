term <- once(function() {
  withr::with_seed(1, judge_checks()$simulate_term(50, 30, 50))
})
term_fit <- once(function() brief_fit(term()$judge, period = "month"))

test_that("the density over time matches plain R", {
  fit <- term_fit()
  plain <- plain_popularity_density(fit)
  points <- lapply(c(1, 100, 200), function(draw) {
    unconstrain_pars(fit, one_draw(extract(fit), draw))
  })
  gaps <- vapply(points, function(u) log_prob(fit, u) - plain(u), 0)
  expect_lt(diff(range(gaps)), 0.01)
  expect_lt(
    relative_gap(
      grad_log_prob(fit, points[[1]]),
      numeric_gradient(plain, points[[1]])
    ),
    1e-2
  )
})

test_that("a solve closes a problem, and a break has no row", {
  log <- data.frame(
    user = c("a", "a", "a", "a", "b"),
    problem = c("A", "B", "A", "B", "A"),
    verdict = c("AC", "WA", "WA", "AC", "AC"),
    date = c(
      "2026-01-05",
      "2026-01-06",
      "2026-04-01",
      "2026-04-02",
      "2026-02-01"
    )
  )
  split <- split_by_period(skill_data(log), "month")
  expect_identical(
    states(split$data),
    c(
      "a 2026-01-01 A TRUE",
      "a 2026-01-01 B FALSE",
      "a 2026-04-01 A NA",
      "a 2026-04-01 B TRUE",
      "b 2026-02-01 A TRUE"
    )
  )
  expect_identical(period_gaps(split$periods), c(0, 3, 0))
  expect_refusal(fit_skill(skill_data(log), period = "year"), "two periods")
  expect_refusal(
    fit_skill(skill_data(log[1:3]), period = "week"),
    "needs the times"
  )
  expect_refusal(
    fit_skill(skill_data(log), period = "week", band = 1),
    "default model"
  )
})

test_that("tables use the skill at the time asked for", {
  fit <- term_fit()
  path <- trajectories(fit, "3")
  skill_of <- function(...) subset(ranking(fit, ...), user == "3")$skill
  expect_identical(
    c(skill_of(at = "2026-01-31"), skill_of()),
    path$skill[c(1, 3)]
  )
  expect_true(all(is.na(improvement(fit, "2026-02-01", "2026-02-20")$gain)))
  solved <- with(
    term()$judge,
    problems[cells$problem[users[cells$user] == "3" & cells$solved]]
  )
  expect_false(any(
    suppressMessages(recommend(fit, "3", n = 50))$problem %in% solved
  ))
  expect_refusal(
    ranking(small_skill_fit(), at = 1),
    "needs a fit with `period`"
  )
})

test_that("gains are found where they exist, and not elsewhere", {
  skip_long()
  withr::local_seed(1)
  for (growth in c(0, 50)) {
    own <- judge_checks()$simulate_term(growth)
    gains <- improvement(unchecked(fit_skill(
      own$judge,
      period = "month",
      seed = 1
    )))
    truth <- own$truth[gains$user]
    expect_gte(
      sum(truth > gains$lower95 & truth < gains$upper95),
      qbinom(0.001, 60, 0.95)
    )
    expect_identical(mean(gains$lower95 > 0) > 0.05, growth > 0)
  }
})

test_that("the sampler over time agrees with NUTS", {
  skip_long()
  pars <- c("drift", "s_walk", "s_pf")
  draws <- lapply(c("auto", "nuts"), function(algorithm) {
    as.array(
      unchecked(fit_skill(
        term()$judge,
        period = "month",
        algorithm = algorithm,
        iter = 2500,
        seed = 1
      )),
      pars
    )
  })
  expect_same_posterior(draws[[1]], draws[[2]])
})

test_that("a course that moves on is not taken for a change of skill", {
  skip_long()
  example <- function(name) system.file("extdata", name, package = "hmcfit")
  course <- read_solves(example("submissions.csv"), example("problems.csv"))
  gains <- improvement(brief_fit(course, period = "month"))
  expect_lte(mean(gains$lower95 > 0 | gains$upper95 < 0, na.rm = TRUE), 0.05)
})

test_that("a user's latest period is scored and explained as the fit sees it", {
  fit <- term_fit()
  row <- rows_at(fit$options$periods, NULL)[match("3", term()$judge$users)]
  score <- scores_without(fit, subset(fit$data$cells, user == row), NULL)
  own <- subset(ranking(fit), user == "3")
  expect_true(score$skill > own$lower50 && score$skill < own$upper50)
  results <- explain_user(fit, "3", n = 30)$results
  expect_gt(mean(results$effect[results$solved]), 0)
})

test_that("new results count as the next period", {
  fit <- term_fit()
  own <- subset(ranking(fit), user == "3")
  open <- suppressMessages(recommend(fit, "3", "hard", 3))$problem
  log <- expand.grid(problem = open, user = c("3", "new"))
  expect_message(won <- score_users(fit, log), "Added a period")
  lost <- suppressMessages(score_users(fit, cbind(log, verdict = "WA")))
  known <- function(table) table[table$user == "3", ]
  expect_identical(known(won)$solved, own$solved + 3L)
  expect_gt(known(won)$skill, known(lost)$skill)
  # History narrows what the same results leave open.
  width <- with(won, setNames(upper95 - lower95, user))
  expect_lt(width[["3"]], width[["new"]])
})
