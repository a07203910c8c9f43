#' Read a judge's log
#'
#' Reads CSV, TSV or JSON, compressed or not, with up to 2 GB of text a file.
#' Any of comma, semicolon, tab and `|` may separate fields. A title above the
#' header, empty rows, spaces around values and letter case make no difference.
#' Ids are text: `0001` is not `1`, and `NA` is a name.
#'
#' These exports need no arguments:
#'
#' | Export | User | Problem | Verdict |
#' |---|---|---|---|
#' | AtCoder Problems | `user_id` | `problem_id` | `result` |
#' | Codeforces API | handles, joined by `+` | `contestId:index` | `verdict` |
#' | AOJ | `userId` | `problemId` | `status` (4 is accepted) |
#' | Project CodeNet | `user_id` | `problem_id` | `status` |
#' | XCPCIO | `team_id` | `problem_id` | `status` |
#'
#' Codeforces ratings in the log serve as labels. See [skill_data()] for wide
#' tables.
#'
#' @param file Character vector of paths. Several files must have the same
#'   columns.
#' @param problems The path of a table of problems, or anything that
#'   [skill_data()] takes as `difficulty`.
#' @param encoding String: the files' encoding, as for [iconv()].
#' @param ... Other arguments of [skill_data()], by name.
#' @return A judge, as from [skill_data()]. Printing it says what was read,
#'   merged and left out.
#' @export
#' @examples
#' example <- function(name) system.file("extdata", name, package = "hmcfit")
#' read_solves(example("submissions.csv"), example("problems.csv"))
read_solves <- function(file, problems = NULL, encoding = "UTF-8", ...) {
  if (!is.character(file) || length(file) == 0 || anyNA(file)) {
    refuse(file, "file", "the path of a file")
  }
  check_string(encoding)
  options <- check_names(
    list(...),
    names(formals(skill_data))[-(1:2)],
    others = names(formals())
  )
  names_ids <- function(fields) {
    known <- c(
      column_aliases$user,
      column_aliases$problem,
      "difficulty",
      options[["user"]],
      options[["problem"]]
    )
    any(plain_names(fields) %in% plain_names(unlist(known)))
  }
  tables <- lapply(file, read_table, encoding, names_ids)
  if (rlang::is_string(problems)) {
    problems <- read_table(problems, encoding, names_ids)
  }
  do.call(
    skill_data,
    c(list(stack_tables(tables, file), problems), options),
    quote = TRUE
  )
}

stack_tables <- function(tables, files) {
  if (length(tables) == 1) {
    return(tables[[1]])
  }
  names <- lapply(tables, function(table) plain_names(names(table)))
  odd <- !vapply(names, setequal, NA, names[[1]])
  if (any(odd)) {
    fail(
      "{.file {files[odd][1]}} and {.file {files[1]}} have different columns.
       Make them alike."
    )
  }
  columns <- lapply(names[[1]], function(name) {
    unlist(Map(
      function(table, own) as_text(table[[match(name, own)]]),
      tables,
      names
    ))
  })
  list2DF(stats::setNames(columns, names(tables[[1]])))
}
