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
