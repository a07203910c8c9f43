# A row a submission.
judge_from_log <- function(log, table, options) {
  if (nrow(log) == 0) {
    fail("{.arg solves} is empty. It needs a row for each submission.")
  }
  options$export <- stats::na.omit(names(known_exports)[find_export(log)])[1]
  if (is.na(options$export)) {
    options$export <- NULL
  }
  rows <- attr(log, "row.names")
  user <- as_ids(log_users(log, options), "user", rows)
  problem <- as_ids(
    role_values(log, "problem", options$problem, TRUE),
    "problem",
    rows
  )
  solved <- log_verdicts(log, options)
  if (nrow(table) == 0) {
    table <- labels_in_log(log, problem)
  }
  times <- log_times(log, table, options)

  late <- if (!is.null(options$until)) {
    times$seconds > latest(options$until)
  } else {
    logical(nrow(log))
  }
  users <- options$users %||% unique(user[!late])
  check_labels_match(table, unique(problem))
  user <- match(user, users)
  kept <- !late & !is.na(user)
  problems <- unique(c(table$problem, problem[kept]))
  judged <- if (is.null(solved)) kept else kept & !is.na(solved)
  cells <- merge_submissions(
    user[judged],
    match(problem[judged], problems),
    solved[judged] %||% TRUE
  )
  judge <- list(
    users = users,
    problems = problems,
    cells = cells,
    label = table$label[match(problems, table$problem)],
    released = table$released[match(problems, table$problem)],
    record = list(
      export = options$export,
      verdicts = !is.null(solved),
      read = nrow(log),
      late = sum(late),
      off_roster = sum(!late & !kept),
      unjudged = sum(kept & !judged),
      merged = sum(judged) - nrow(cells)
    )
  )
  if (is.null(judge$released)) {
    judge
  } else {
    close_unreleased(judge, user[kept], latest(times)[kept])
  }
}

log_users <- function(log, options) {
  user <- role_values(log, "user", options$user, TRUE)
  spare <- known_exports[[options$export %||% NA_character_]]$spare_user
  at <- match(spare, plain_names(names(log)))
  if (isTRUE(at > 0)) ifelse(nzchar(user), user, log[[at]]) else user
}

labels_in_log <- function(log, problem) {
  at <- stats::na.omit(match(
    column_aliases$difficulty[1:2],
    plain_names(names(log))
  ))
  problem_table(
    if (length(at) > 0) data.frame(problem, difficulty = log[[at[1]]])
  )
}

# Times are read only if something depends on them.
log_times <- function(log, table, options) {
  if (is.null(options$until) && is.null(table$released)) {
    return(NULL)
  }
  times <- as_times(
    role_values(log, "time", options$time, TRUE),
    "time",
    options
  )
  if (anyNA(times$seconds)) {
    rows <- attr(log, "row.names")[is.na(times$seconds)]
    fail(
      "{.field time} is missing in row {some_of(rows)}. Fill it in, or remove
       the row."
    )
  }
  if (!is.null(options$until)) {
    check_comparable(times, options$until, "until")
  }
  if (!is.null(table$released)) {
    check_comparable(times, attr(table, "released"), "released")
  }
  times
}

# Any accepted submission makes a solve.
merge_submissions <- function(user, problem, solved) {
  solved <- rep_len(solved, length(user))
  sorting <- order(user, problem, !solved)
  user <- user[sorting]
  problem <- problem[sorting]
  first <- c(TRUE, diff(user) != 0 | diff(problem) != 0)[seq_along(user)]
  data.frame(
    user = user[first],
    problem = problem[first],
    solved = solved[sorting][first]
  )
}

# A problem that came out after a user's last submission was never open to them.
close_unreleased <- function(judge, user, time) {
  last <- rep(Inf, length(judge$users))
  last[user[order(time)]] <- sort(time)
  newest <- order(judge$released, decreasing = TRUE, na.last = NA)
  counts <- length(newest) - findInterval(last, sort(judge$released))
  check_memory(
    100 * sum(as.double(counts)),
    "Leave out {.field released}, or use fewer users."
  )
  closed <- data.frame(
    user = rep(seq_along(last), counts),
    problem = newest[sequence(counts)],
    solved = rep(NA, sum(counts))
  )
  key <- function(cells) cells$user + length(last) * (cells$problem - 1)
  judge$cells <- rbind(
    judge$cells,
    closed[!key(closed) %in% key(judge$cells), ]
  )
  judge
}
