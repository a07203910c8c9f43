# A file as a data frame of text. `is_header` says whether some fields look like
# column names.
read_table <- function(file, encoding, is_header) {
  text <- read_text(file, encoding)
  table <- if (grepl("^\\s*[[{]", substr(text, 1, 1000))) {
    json_table(text, file)
  } else {
    delimited_table(text, file, is_header)
  }
  if (nrow(table) == 0) {
    fail("{.file {file}} has no rows of data. Export it again.")
  }
  table
}

most_text_bytes <- 2e9

read_bytes <- function(file) {
  connection <- gzfile(file, "rb")
  on.exit(close(connection))
  chunks <- list(raw())
  while (length(chunk <- readBin(connection, "raw", 2^22)) > 0) {
    chunks[[length(chunks) + 1]] <- chunk
    if (length(chunks) * 2^22 > most_text_bytes) too_large(file)
  }
  unlist(chunks)
}

too_large <- function(file) {
  fail(
    "{.file {file}} holds over 2 GB of text. Split it, and pass all the parts."
  )
}

read_text <- function(file, encoding) {
  if (!file.exists(file) || dir.exists(file)) {
    fail("There is no file called {.file {file}}. Check the path.")
  }
  if (file.size(file) > most_text_bytes) {
    too_large(file)
  }
  bytes <- tryCatch(read_bytes(file), warning = function(warning) {
    fail(
      "{.file {file}} is unreadable or cut off ({conditionMessage(warning)}).
       Copy it again."
    )
  })
  text <- tryCatch(
    iconv(list(bytes), encoding, "UTF-8"),
    error = function(error) NA
  )
  if (is.na(text) || !validUTF8(text)) {
    fail(c(
      "{.file {file}} is not text in the {encoding} encoding.",
      i = "Save it as CSV in UTF-8, or set {.arg encoding}: for example
           {.val CP932}, {.val latin1} or {.val UTF-16}."
    ))
  }
  if (startsWith(text, "\ufeff")) substring(text, 2, most_text_bytes) else text
}
