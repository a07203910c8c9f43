#' Prepare a judge's data
#'
#' Turns a table of who solved what into a *judge*, which [fit_skill()] takes.
#' The table may have a row for each submission, or be wide like a gradebook.
#' Print the result to check how it was read. For files, use [read_solves()].
#'
#' @section A row a submission:
#' Columns are found by their usual names (`user`, `user_id`, `student`,
#' `problem`, `task`, `verdict`, `status`, `time`, `date` and so on), in any
#' letter case. Any accepted submission makes a solve, and a problem with only
#' failed ones was tried and failed. Pending submissions and compile errors
#' count as neither. With no verdicts, every row is a solve; but if another
#' column could hold the outcome, you are asked.
#'
#' Ids that differ only in letter case, spacing or Unicode form are one id, and
#' the printout lists them. A judge's own export is taken as it is spelt.
#' Rosters and labels also match where leading zeros were lost, if only one id
#' fits.
#'
#' Times matter only with `until`, `released` or [fit_skill()]'s `period`. They
#' may be dates, times, seconds or milliseconds since 1970, or plain numbers. A
#' problem released after a user's last submission was not available to that
#' user; each such cell takes some memory and time.
#'
#' @section A wide table:
#' In a data frame whose first column names the problems (or the users), and
#' which has a column for each of the others, cells may hold 1, 0, `NA`,
#' verdicts or scores. Empty cells are untouched. With problems in rows, a
#' column `difficulty` holds the labels. A first column with no heading is
#' refused, unless the labels or the roster show which way round the table is.
#'
#' Gradebooks from Canvas and Moodle are such tables. Totals, ids, remarks and a
#' row of points possible are set aside, and the printout lists them. A score
#' may be written as `33.333`, `40%` or `4/10`. `EX` (excused) is not available,
#' and `-` is untouched.
#'
#' @param solves A data frame, long or wide; or a matrix with a row a problem
#'   and a column a user (dense, or sparse from the Matrix package), holding 1
#'   for solved, 0 for not and `NA` for not available.
#' @param difficulty The problems' labels: a numeric vector or ordered factor in
#'   the matrix's row order or named by problem, or a data frame with columns
#'   `problem`, `difficulty` and perhaps `released` and `tags`. An ordered
#'   factor counts as 1, 2, 3 and so on. A problem with no label, or `NA`, is
#'   unrated.
#' @param scale Number that labels are divided by; by default ten elevenths of
#'   their range. With no labels, or all equal, every problem is unrated and
#'   difficulties are about 500 on a scale of 1000.
#' @param users Character vector: a roster. It adds those with no submission,
#'   and leaves out everyone else.
#' @param until A date, time or number: later submissions are left out. A date
#'   includes its whole day.
#' @param user,problem,verdict,time Strings naming columns, where the usual
#'   names miss. `verdict = FALSE` says that every row is a solve.
#' @param accepted,failed,ignored Vectors of verdicts to add to, or to take
#'   from, the known ones. Verdicts match whole, in any letter case; an unknown
#'   one is an error.
#' @param pass The least score that solves a problem: a number, or a share of
#'   its maximum such as `"60%"`. Or a vector of either, named by problem.
#' @param exact_ids Logical: keep a log's ids apart however little they differ?
#' @param date_format String, as for [strptime()], for dates that are ambiguous.
#' @param tz String: the time zone of times that name none.
#' @return A list of class `skill_data`, for [fit_skill()].
#' @seealso [read_solves()] for files, and [skill_plots] for three figures.
#' @export
#' @examples
#' submissions <- data.frame(
#'   user = c("u1", "u1", "u1", "u2"),
#'   problem = c("A", "B", "B", "A"),
#'   verdict = c("AC", "WA", "AC", "TLE")
#' )
#' skill_data(submissions, c(A = 100, B = 300, C = 500))
skill_data <- function(
  solves,
  difficulty = NULL,
  scale = NULL,
  users = NULL,
  until = NULL,
  user = NULL,
  problem = NULL,
  verdict = NULL,
  time = NULL,
  accepted = NULL,
  failed = NULL,
  ignored = NULL,
  pass = NULL,
  date_format = NULL,
  tz = "UTC",
  exact_ids = FALSE
) {
  options <- check_reading(mget(names(formals())[-(1:3)]))
  if (is.data.frame(solves)) {
    solves <- flat_table(solves)
  }
  rows <- if (is.data.frame(solves)) wide_rows(solves, difficulty, options)
  judge <- if (!is.data.frame(solves)) {
    judge_from_matrix(solves, difficulty, options)
  } else if (is.null(rows)) {
    judge_from_log(solves, problem_table(difficulty, options), options)
  } else {
    judge_from_wide(solves, rows, difficulty, options)
  }
  if (length(judge$users) == 0 || length(judge$problems) == 0) {
    fail("No submission is left. Check {.arg until} and {.arg users}.")
  }
  new_judge(judge, scale)
}

check_reading <- function(options) {
  for (name in c("user", "problem", "verdict", "time", "date_format")) {
    if (
      !is.null(options[[name]]) &&
        !identical(options[name], list(verdict = FALSE))
    ) {
      check_string(options[[name]], name)
    }
  }
  check_flag(options$exact_ids, "exact_ids")
  if (!identical(options$tz, "UTC")) {
    check_choice(options$tz, OlsonNames(), "tz")
  }
  if (!is.null(options$pass)) {
    options$pass <- check_pass(options$pass)
  }
  if (!is.null(options$users)) {
    options$users <- unique(as_ids(options$users, "users"))
  }
  if (!is.null(options$until)) {
    until <- as_times(options$until, "until", options)
    if (!is_number(until$seconds)) {
      refuse(options$until, "until", "one date, time or number")
    }
    options$until <- until
  }
  options
}
