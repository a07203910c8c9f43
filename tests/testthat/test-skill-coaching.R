course_fit <- once(function() {
  judge <- withr::with_seed(1, judge_checks()$simulate_term(0, 30, 50))$judge
  judge$tags <- rep(c("graphs; DP", "strings"), 25)
  brief_fit(judge)
})

test_that("recommend() takes a ladder and tags, and marks failures", {
  fit <- course_fit()
  quiet <- function(...) suppressMessages(recommend(fit, "3", ...))
  expect_identical(
    quiet(chance = c(0.8, 0.2))$problem,
    c(quiet("easy")$problem, quiet("hard")$problem)
  )
  expect_true(all(as.integer(quiet(tags = "dp", n = 50)$problem) %% 2 == 1))
  cells <- subset(fit$data$cells, user == match("3", fit$data$users) & !solved)
  expect_setequal(
    subset(quiet(n = 50), tried)$problem,
    fit$data$problems[cells$problem]
  )
  expect_message(
    recommend(fit, "3", "hard", candidates = c(trivial = -2000)),
    "No open problem is near"
  )
  expect_refusal(quiet(tags = "flows"), "tag \"flows\"")
  table <- data.frame(
    problem = c("A", "B"),
    difficulty = 1:2,
    topic = c("x", "y")
  )
  expect_identical(
    skill_data(data.frame(user = "u", problem = "B"), table)$tags,
    c("x", "y")
  )
})

test_that("score_users() adds to a known user's history", {
  fit <- course_fit()
  own <- ranking(fit)[10, ]
  news <- data.frame(
    user = own$user,
    problem = suppressMessages(recommend(fit, own$user, "hard", 1))$problem
  )
  expect_message(score <- score_users(fit, news), "history")
  expect_identical(score$solved, own$solved + 1L)
})

test_that("explain_user() credits solves, and debits unexpected failures", {
  fit <- course_fit()
  explained <- explain_user(fit, ranking(fit)$user[10])
  # A failure on a hard problem shows reach, so it may count either way.
  clear <- subset(explained$results, solved | chance > 0.5)
  expect_identical(clear$effect > 0, clear$solved)
  expect_gte(explained$rank_without_hardest, explained$ranking$rank)
  expect_output(print(explained), "rank 10.*Without the hardest solve")
  expect_identical(nrow(plot(fit, users = c("1", "2"))$data), 2L)
})
