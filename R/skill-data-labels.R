as_labels <- function(x) {
  if (is.ordered(x) || (is.logical(x) && all(is.na(x)))) {
    x <- as.integer(x)
  }
  if (!is.numeric(x) && !is.character(x)) {
    refuse(x, "difficulty", "numbers or an ordered factor")
  }
  x <- as_numbers(x, "difficulty")
  extreme <- which(is.nan(x) | abs(x) > 1e100)
  if (length(extreme) > 0) {
    fail(c(
      "{.arg difficulty} has {some_of(x[extreme])} at position
       {some_of(extreme)}.",
      i = "Labels must be finite and under 1e100. Use NA for an unrated
           problem."
    ))
  }
  x
}

# A data frame of `problem`, `label` and perhaps `released`, from any keyed form
# of `difficulty`.
problem_table <- function(difficulty, options = list(tz = "UTC")) {
  table <- if (is.data.frame(difficulty)) {
    problem_columns(difficulty, options)
  } else if (is.null(difficulty)) {
    data.frame(problem = character(), label = numeric())
  } else if (!is.null(names(difficulty))) {
    data.frame(
      problem = as_ids(names(difficulty), "problem"),
      label = as_labels(difficulty)
    )
  } else {
    fail(c(
      "{.arg difficulty} does not say which label is whose.",
      i = "Name it by problem, or pass a data frame of {.field problem} and
           {.field difficulty}."
    ))
  }
  for (column in names(table)[-1]) {
    own <- table[[column]]
    first <- own[match(table$problem, table$problem)]
    clash <- table$problem[which(first != own | is.na(first) != is.na(own))]
    if (length(clash) > 0) {
      what <- c(label = "labels", tags = "tags", released = "release dates")[[
        column
      ]]
      fail(
        "There are two {what} for problem {some_of(clash)}. Keep one for each
         problem."
      )
    }
  }
  structure(
    table[!duplicated(table$problem), ],
    aliases = attr(table, "aliases")
  )
}

problem_columns <- function(table, options) {
  by_id <- length(find_column(names(table), "problem")) == 0 &&
    "id" %in% plain_names(names(table))
  own <- options$problem
  given <- if (
    !is.null(own) && all(plain_names(own) %in% plain_names(names(table)))
  ) {
    own
  } else if (by_id) {
    "id"
  }
  problem <- role_values(table, "problem", given, TRUE, NULL)
  if (identical(tolower(utils::tail(problem, 1)), "total")) {
    fail("The table of problems ends with a row of totals. Remove that row.")
  }
  released <- role_values(table, "released")
  label <- role_values(
    table,
    "difficulty",
    required = is.null(released),
    arg = NULL
  )
  result <- data.frame(
    problem = as_ids(problem, "problem", attr(table, "row.names")),
    label = as_labels(label %||% rep(NA, nrow(table)))
  )
  result$tags <- role_values(table, "tags")
  result$tags <- if (!is.null(result$tags)) as_text(result$tags, "tags")
  attr(result, "aliases") <- shared_problems(
    result$problem,
    field(table, "name"),
    result$label
  )
  times <- if (!is.null(released)) as_times(released, "released", options)
  if (all(is.na(times$seconds))) {
    return(result)
  }
  structure(
    cbind(result, released = times$seconds),
    released = times["calendar"],
    aliases = attr(result, "aliases")
  )
}

check_labels_match <- function(table, problems) {
  if (nrow(table) > 0 && all(is.na(match_ids(problems, table$problem)))) {
    fail(c(
      "No problem in {.arg difficulty} is in {.arg solves}.",
      i = "Spell them alike: one has {some_of(table$problem, 3)}, and the other
           {some_of(problems, 3)}."
    ))
  }
}
