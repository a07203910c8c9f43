json_table <- function(text, file) {
  # One record a line is JSON too, once it is made an array.
  if (grepl("^\\s*\\{[^\n]*\\}\\s*\n\\s*\\{", substr(text, 1, 1e5))) {
    text <- paste0("[", gsub("\\}\\s*\n\\s*\\{", "},{", text, perl = TRUE), "]")
  }
  parsed <- tryCatch(
    jsonlite::parse_json(
      text,
      simplifyVector = TRUE,
      flatten = TRUE,
      bigint_as_char = TRUE
    ),
    error = function(error) {
      reason <- sub("\n.*", "", conditionMessage(error))
      fail(
        "{.file {file}} is not whole JSON ({reason}). If it is cut off, export
         it again."
      )
    }
  )
  table <- first_table(parsed)
  if (is.null(table)) {
    fail(
      "{.file {file}} holds no array of records. Export the submissions again."
    )
  }
  for (name in names(table)[vapply(table, is.list, NA)]) {
    table <- join_nested(table, name)
  }
  table[] <- lapply(table, function(values) {
    if (is.character(values)) trimws(values) else values
  })
  table
}

first_table <- function(parsed) {
  if (is.data.frame(parsed)) {
    return(parsed)
  }
  for (part in Filter(is.list, as.list(parsed))) {
    table <- first_table(part)
    if (!is.null(table)) {
      return(table)
    }
  }
}

# A field that holds several records, such as a team's members, becomes a column
# for each of their fields, with the values joined by "+".
join_nested <- function(table, name) {
  records <- table[[name]]
  table[[name]] <- NULL
  for (field in names(Find(
    function(own) is.data.frame(own) && nrow(own) > 0,
    records
  ))) {
    table[[paste(name, field, sep = ".")]] <- vapply(
      records,
      function(own) {
        if (is.list(own)) {
          paste(
            sort(as.character(own[[field]]), method = "radix"),
            collapse = "+"
          )
        } else {
          ""
        }
      },
      ""
    )
  }
  table
}
