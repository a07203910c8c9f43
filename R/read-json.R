json_table <- function(text, file) {
  # One record a line is JSON too, once it is made an array.
  if (grepl("^\\s*\\{[^\n]*\\}\\s*\n\\s*\\{", substr(text, 1, 1e5))) {
    text <- gsub("\\}\\s*\n\\s*\\{", "},{", text, perl = TRUE, useBytes = TRUE)
    Encoding(text) <- "UTF-8"
    text <- paste0("[", text, "]")
  }
  # The parser of jsonlite 1.8.4 crashes on a percent sign near a fault.
  is_valid <- jsonlite::validate(text)
  if (!is_valid) {
    reason <- sub("\n.*", "", attr(is_valid, "err"), useBytes = TRUE)
    fail(
      "{.file {file}} is not whole JSON ({reason}). If it is cut off, export it
       again."
    )
  }
  parsed <- jsonlite::parse_json(
    text,
    simplifyVector = TRUE,
    bigint_as_char = TRUE
  )
  records_table(parsed, file)
}

# From what jsonlite makes of an array of records, an API's reply around one, or
# records keyed by id.
records_table <- function(parsed, file) {
  table <- first_table(parsed)
  if (!is.null(table)) {
    return(flat_table(table))
  }
  if (identical(parsed[["status"]], "FAILED")) {
    fail(
      "{.file {file}} is an API's refusal: {.val {parsed[['comment']]}}. Fetch
       it again."
    )
  }
  if (length(parsed) == 0 || identical(parsed[["result"]], list())) {
    return(data.frame())
  }
  if (!all(vapply(parsed, is.list, NA)) || is.null(names(parsed))) {
    fail(
      "{.file {file}} holds no array of records. Export the submissions again."
    )
  }
  records <- lapply(parsed, function(record) {
    lapply(
      Filter(rlang::is_scalar_atomic, record[names(record) != "id"]),
      as_text
    )
  })
  records <- Map(
    c,
    lapply(names(parsed), function(key) list(id = key)),
    records
  )
  data.table::setDF(data.table::rbindlist(records, fill = TRUE))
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

flat_table <- function(table) {
  if (!any(vapply(table, is.list, NA))) {
    return(table)
  }
  table <- jsonlite::flatten(as.data.frame(table))
  for (name in names(table)[vapply(
    table,
    function(x) is.list(x) && !is.object(x),
    NA
  )]) {
    table <- join_nested(table, name)
  }
  table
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
        values <- if (is.list(own)) as.character(own[[field]]) else character()
        paste(
          if (length(values) > 1) sort(values, method = "radix") else values,
          collapse = "+"
        )
      },
      ""
    )
  }
  table
}
