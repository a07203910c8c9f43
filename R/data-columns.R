# Users' tables and matrices of numbers, however they are stored.

plain_columns <- function(data) {
  if (is.matrix(data)) {
    data <- as.data.frame(plain_numbers(data))
  }
  if (is.data.frame(data) && any(vapply(data, inherits, NA, "integer64"))) {
    data <- as.data.frame(data)
    data[] <- lapply(data, plain_numbers)
  }
  data
}

is_numbers <- function(x) {
  is.numeric(x) || is.logical(x)
}

# `remedy` is for a data frame with text in it.
as_numeric_matrix <- function(x, arg, remedy) {
  if (is.data.frame(x)) {
    x <- plain_columns(x)
    text <- names(x)[!vapply(x, is_numbers, NA)]
    if (length(text) > 0) {
      fail(c(
        "{.arg {arg}} has columns that are not numeric: {some_of(text)}.",
        i = remedy
      ))
    }
  } else if (!(is_numbers(x) || inherits(x, "Matrix")) || length(dim(x)) > 2) {
    refuse(x, arg, "a numeric matrix")
  }
  x <- as.matrix(plain_numbers(x))
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  if (is.object(x)) unclass(x) else x
}

check_columns <- function(table, columns, arg) {
  absent <- setdiff(columns, names(table))
  if (length(absent) > 0) {
    fail(c(
      "{.arg {arg}} needs a column called {some_of(absent)}.",
      i = "Add it, or rename one of its columns: {some_of(names(table), 10)}."
    ))
  }
}

# Unnamed columns are named as lm(y ~ x) names them.
column_names <- function(x) {
  names <- colnames(x) %||% character(ncol(x))
  blank <- is.na(names) | !nzchar(names)
  replace(names, blank, paste0("x", which(blank)))
}

columns_by_name <- function(newdata, wanted) {
  if (is.data.frame(newdata)) {
    newdata <- as.data.frame(newdata)
  }
  names <- column_names(newdata)
  check_columns(rlang::set_names(names), wanted, "newdata")
  newdata[, match(wanted, names), drop = FALSE]
}
