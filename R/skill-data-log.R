judge_from_log <- function(solves, table) {
  check_columns(solves, c("user", "problem"), "solves")
  if (nrow(solves) == 0) {
    fail("{.arg solves} is empty. It needs a row for each solve.")
  }
  user <- as_ids(solves[["user"]], "user")
  problem <- as_ids(solves[["problem"]], "problem")
  users <- unique(user)
  check_labels_match(table, unique(problem))
  problems <- unique(c(table$problem, problem))
  cells <- data.frame(
    user = match(user, users),
    problem = match(problem, problems),
    solved = TRUE
  )
  list(
    users = users,
    problems = problems,
    label = table$label[match(problems, table$problem)],
    cells = cells[
      !duplicated(cells$user + length(users) * (cells$problem - 1)),
    ]
  )
}
