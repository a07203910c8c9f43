# A table is wide if its first column names problems or users, and no column
# names the other.
wide_rows <- function(names, options) {
  user <- find_column(names, "user", options$user)
  problem <- find_column(names, "problem", options$problem)
  no_user <- length(c(user, options$user)) == 0
  no_problem <- length(c(problem, options$problem)) == 0
  unnamed <- plain_names(names[1]) %in% c("", "x", "v1")
  if (length(names) < 2) {
    NULL
  } else if (no_problem && identical(user, 1L)) {
    "users"
  } else if (no_user && (identical(problem, 1L) || all(unnamed, no_problem))) {
    "problems"
  }
}

judge_from_wide <- function(table, rows, difficulty, options) {
  ids <- as_ids(table[[1]], sub("s$", "", rows), attr(table, "row.names"))
  about <- if (rows == "problems") find_column(names(table), "difficulty")
  if (length(about) > 0) {
    difficulty <- difficulty %||%
      data.frame(problem = ids, difficulty = table[[about]])
  }
  columns <- as.list(table)[-c(1, about)]
  values <- unlist(
    lapply(columns, function(x) replace(as_text(x), is.na(x), "NA")),
    use.names = FALSE
  )
  untouched <- c("", if (is.null(options$pass)) c("0", "0.0", "0,0", "FALSE"))
  recorded <- which(!values %in% untouched)
  open <- values[recorded] != "NA"
  solved <- rep(NA, length(recorded))
  solved[open] <- explain_wide(
    judge_verdicts(values[recorded[open]], options, binary_codes),
    rows
  )
  at <- arrayInd(recorded, c(length(ids), length(columns)))[
    !open | !is.na(solved),
    ,
    drop = FALSE
  ]
  names <- list(ids, names(columns))
  own <- if (rows == "problems") 1:2 else 2:1
  cells <- data.frame(
    user = at[, own[2]],
    problem = at[, own[1]],
    solved = solved[!open | !is.na(solved)]
  )
  judge_from_cells(cells, names[own], lengths(names)[own], difficulty, options)
}

explain_wide <- function(code, rows) {
  tryCatch(code, hmcfit_error = function(error) {
    rlang::abort(
      class = "hmcfit_error",
      call = NULL,
      c(
        conditionMessage(error),
        i = paste(
          "The table was read as wide, with its",
          rows,
          "in rows. If it has a row a submission, set `user` and `problem`."
        )
      )
    )
  })
}
