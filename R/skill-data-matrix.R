judge_from_matrix <- function(solves, difficulty, options) {
  cells <- matrix_cells(solves)
  judge_from_cells(cells, dimnames(solves), dim(solves), difficulty, options)
}

# `names` and `sizes` are those of a matrix of problems by users.
judge_from_cells <- function(cells, names, sizes, difficulty, options) {
  ids <- function(side, what) {
    check_distinct(as_ids(names[[side]] %||% seq_len(sizes[side]), what), what)
  }
  users <- ids(2, "users")
  problems <- ids(1, "problems")
  keyed <- is.data.frame(difficulty) ||
    (!is.null(names(difficulty)) && !is.null(names[[1]]))
  table <- if (keyed || is.null(difficulty)) problem_table(difficulty, options)
  if (!is.null(options$until) || !is.null(table$released)) {
    fail(c(
      "A deadline or release dates need the times of submissions, which a wide
       table lacks.",
      i = "Give a row for each submission, or mark closed cells with NA."
    ))
  }
  label <- if (is.null(table)) {
    labels_by_row(as_labels(difficulty), sizes)
  } else {
    labels_by_name(table, problems, users)
  }
  roster <- options$users %||% users
  cells$user <- match_ids(users, roster)[cells$user]
  list(
    users = roster,
    problems = problems,
    label = label,
    tags = table$tags[match_ids(problems, table$problem)],
    cells = cells[!is.na(cells$user), ],
    record = list(
      table = TRUE,
      users_off_roster = sum(is.na(match_ids(users, roster)))
    )
  )
}

matrix_cells <- function(solves) {
  sparse <- isS4(solves) && methods::is(solves, "Matrix")
  if (
    !sparse && !(is.matrix(solves) && mode(solves) %in% c("numeric", "logical"))
  ) {
    refuse(solves, "solves", "a matrix of 0, 1 and NA, or a data frame")
  }
  if (any(dim(solves) == 0)) {
    fail(c(
      "{.arg solves} is empty: it has {nrow(solves)} row{?s} and {ncol(solves)}
       column{?s}.",
      i = "It needs a row for each problem and a column for each user."
    ))
  }
  entries <- if (sparse) sparse_entries(solves) else dense_entries(solves)
  odd <- which(entries$x != 1 | is.nan(entries$x))
  if (length(odd) > 0) {
    fail(c(
      "{.arg solves} may hold only 0, 1 and NA, but has
       {some_of(entries$x[odd])},
       first in row {entries$i[odd[1]]}, column {entries$j[odd[1]]}.",
      i = "For counts or scores, pass a comparison such as {.code solves > 0}."
    ))
  }
  data.frame(user = entries$j, problem = entries$i, solved = entries$x == 1)
}

dense_entries <- function(solves) {
  solves <- plain_numbers(solves)
  at <- which(solves != 0 | is.na(solves))
  index <- arrayInd(at, dim(solves))
  list(i = index[, 1], j = index[, 2], x = as.vector(solves[at]))
}

sparse_entries <- function(solves) {
  general <- methods::as(Matrix::drop0(solves), "generalMatrix")
  entries <- Matrix::mat2triplet(general)
  entries$x <- entries$x %||% rep(1, length(entries$i))
  entries
}

transposed <- function() {
  fail(c(
    "{.arg solves} looks transposed: {.arg difficulty} matches its columns.",
    i = "Problems go in rows and users in columns: pass {.code t(solves)}."
  ))
}

labels_by_row <- function(label, sizes) {
  if (length(label) == sizes[1]) {
    return(label)
  }
  if (length(label) == sizes[2]) {
    transposed()
  }
  fail(c(
    "{.arg difficulty} has {length(label)} label{?s} for {sizes[1]}
     problem{?s}.",
    i = "Give one for each row of {.arg solves}, with NA for an unrated
         problem."
  ))
}

labels_by_name <- function(table, problems, users) {
  if (sum(table$problem %in% users) > sum(table$problem %in% problems)) {
    if (all(users %in% table$problem)) transposed()
  }
  check_labels_match(table, problems)
  table$label[match_ids(problems, table$problem)]
}
