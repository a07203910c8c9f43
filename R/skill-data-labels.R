# Ids are text, whatever type their column has.
as_ids <- function(x, what) {
  if (!is.atomic(x) || !is.null(dim(x))) {
    refuse(x, what, "a vector of names")
  }
  ids <- if (is.double(x) && !is.object(x)) {
    replace(sprintf("%.15g", x), is.na(x), NA)
  } else {
    enc2utf8(as.character(x))
  }
  blank <- which(is.na(ids) | !nzchar(ids))
  if (length(blank) > 0) {
    fail(c(
      "{.field {what}} is missing or empty at position {some_of(blank)}.",
      i = "Give each a name, or remove it."
    ))
  }
  ids
}

check_distinct <- function(ids, what) {
  if (anyDuplicated(ids)) {
    fail(c(
      "The names of {what} have duplicates: {some_of(ids[duplicated(ids)])}.",
      i = "Merge them, or give each its own name."
    ))
  }
  ids
}

as_labels <- function(x) {
  if (is.ordered(x) || (is.logical(x) && all(is.na(x)))) {
    x <- as.integer(x)
  }
  if (!is.numeric(x)) {
    refuse(x, "difficulty", "numbers or an ordered factor")
  }
  x <- as.double(x)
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

# A data frame of `problem` and `label`, from any keyed form of `difficulty`.
problem_table <- function(difficulty) {
  if (is.null(difficulty)) {
    return(data.frame(problem = character(), label = numeric()))
  }
  if (is.data.frame(difficulty)) {
    check_columns(difficulty, c("problem", "difficulty"), "difficulty")
    problem <- as_ids(difficulty[["problem"]], "problem")
    label <- as_labels(difficulty[["difficulty"]])
  } else {
    label <- as_labels(difficulty)
    if (is.null(names(difficulty))) {
      fail(c(
        "{.arg difficulty} does not say which label is whose.",
        i = "Name it by problem, or pass a data frame of {.field problem} and
             {.field difficulty}."
      ))
    }
    problem <- as_ids(names(difficulty), "problem")
  }
  table <- data.frame(problem, label)
  first <- table$label[match(problem, problem)]
  clash <- problem[which(first != label | is.na(first) != is.na(label))]
  if (length(clash) > 0) {
    fail(c(
      "{.arg difficulty} has two labels for problem {some_of(clash)}.",
      i = "Keep one label for each problem."
    ))
  }
  table[!duplicated(problem), ]
}

check_labels_match <- function(table, problems) {
  if (nrow(table) > 0 && !any(table$problem %in% problems)) {
    fail(c(
      "No problem in {.arg difficulty} is in {.arg solves}.",
      i = "Spell them alike: one has {some_of(table$problem, 3)}, and the other
           {some_of(problems, 3)}."
    ))
  }
}
