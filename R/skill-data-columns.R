plain_names <- function(names) {
  gsub("[ -]+", "_", tolower(trimws(names)))
}

# The numbers of the columns that play `role`, or none. `given` is the user's
# choice.
find_column <- function(names, role, given = NULL) {
  plain <- plain_names(names)
  choices <- if (is.null(given)) {
    strsplit(column_aliases[[role]], "+", fixed = TRUE)
  } else {
    list(plain_names(given))
  }
  wanted <- Find(function(choice) all(choice %in% plain), choices)
  if (sum(plain %in% wanted) > length(wanted)) {
    fail(
      "There are two columns called {some_of(wanted)}. Remove or rename one."
    )
  }
  match(wanted, plain)
}

# The column's values, or NULL if it is optional and absent.
role_values <- function(
  table,
  role,
  given = NULL,
  required = FALSE,
  arg = role
) {
  at <- find_column(names(table), role, given)
  if (length(at) == 0 && (required || !is.null(given))) {
    fail(c(
      "There is no column called {some_of(given %||% role)}. The columns are
       {some_of(names(table), 12)}.",
      i = if (is.null(arg)) {
        "Rename the right one."
      } else {
        "Name the right one in {.arg {arg}}."
      }
    ))
  }
  if (length(at) > 1) {
    return(do.call(
      paste,
      c(lapply(at, function(i) as_text(table[[i]])), sep = ":")
    ))
  }
  if (length(at) == 1) table[[at]]
}

find_export <- function(table) {
  plain <- plain_names(names(table))
  Position(function(export) all(export$columns %in% plain), known_exports)
}

# Text, whatever type the column has; missing values are empty.
as_text <- function(x, what = "A column") {
  if (!is.atomic(x) || !is.null(dim(x))) {
    refuse(x, what, "a vector")
  }
  text <- if (is.double(x) && !is.object(x)) {
    distinct <- unique(x)
    sprintf("%.15g", distinct)[match(x, distinct)]
  } else {
    enc2utf8(as.character(x))
  }
  if (anyNA(x)) {
    text[is.na(x)] <- ""
  }
  text
}

# `rows` names the rows, for a message; a file's are its line numbers.
as_ids <- function(x, what, rows = seq_along(x)) {
  ids <- as_text(x, what)
  if (!all(nzchar(ids))) {
    fail(c(
      "{.field {what}} is missing or empty in row
       {some_of(rows[!nzchar(ids)])}.",
      i = "Give it a name, or remove the row."
    ))
  }
  ids
}
