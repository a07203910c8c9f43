solves <- matrix(
  c(1, 1, 0, 1, 0, 0, 0, 1, 1, 1, NA, 0),
  3,
  dimnames = list(c("A", "B", "C"), c("u1", "u2", "u3", "u4"))
)
labels <- c(A = 100, B = 200, C = 650)

test_that("every form of the same judge gives the same data", {
  judge <- skill_data(solves, labels)
  expect_identical(judge$scale, 500)
  expect_identical(hardest_solved(judge), c(200, 100, 650, 100))
  expect_identical(skill_data(solves, unname(labels)), judge)
  expect_identical(skill_data(solves == 1, rev(labels)), judge)
  table <- data.frame(problem = names(labels), difficulty = labels)
  expect_identical(skill_data(solves, table[3:1, ]), judge)
  skip_if_not_installed("Matrix")
  expect_identical(
    skill_data(Matrix::Matrix(solves, sparse = TRUE), labels),
    judge
  )
})

test_that("a data frame of solves merges repeats and keeps unsolved problems", {
  log <- data.frame(user = c(1e5, 1e5, 7, 1e5), problem = c("A", "B", "A", "A"))
  judge <- skill_data(log, labels)
  expect_identical(judge$users, c("100000", "7"))
  expect_identical(solve_counts(judge), list(users = 2:1, problems = 2:0))
})

test_that("an ordered factor counts as 1, 2, 3", {
  levels <- ordered(c("low", "high", "mid"), c("low", "mid", "high"))
  expect_identical(skill_data(solves, levels)$label, c(1, 3, 2))
})

test_that("bad input is refused with its cause and remedy", {
  expect_refusal(skill_data(solves * 2, labels), "only 0, 1 and NA.*solves > 0")
  expect_refusal(skill_data(replace(solves, 2, NaN), labels), "row 2, column 1")
  expect_refusal(skill_data(solves, c(1, Inf, 3)), "Inf at position 2.*finite")
  expect_refusal(skill_data(solves, 1:2), "2 labels for 3 problems")
  expect_refusal(skill_data(solves, letters[1:3]), "numbers or an ordered")
  expect_refusal(skill_data(solves[, c(1, 1)], labels), "duplicates: \"u1\"")
  expect_refusal(skill_data(t(solves), labels), "transposed.*t\\(solves\\)")
  expect_refusal(skill_data(t(solves), unname(labels)), "transposed")
  expect_refusal(skill_data(t(solves[, 1:3]), labels), "transposed")
  expect_refusal(skill_data(solves[0, ], numeric()), "empty")
  expect_refusal(skill_data(solves, c(x = 1, y = 2)), "Spell them alike")
  expect_refusal(skill_data(solves, c(labels, A = 5)), "two labels")
  expect_refusal(skill_data(data.frame(who = 1), labels), "column called")
  expect_refusal(skill_data(data.frame(user = NA, problem = "A")), "row 1")
})

test_that("names are never evaluated", {
  colnames(solves) <- rep("{stop('evaluated')}", 4)
  expect_refusal(skill_data(solves, labels), "duplicates")
})
