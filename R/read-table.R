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
           {.val CP932},
           {.val latin1} or {.val UTF-16}."
    ))
  }
  if (startsWith(text, "\ufeff")) substring(text, 2, most_text_bytes) else text
}

with_text <- function(text, reader, sep, ...) {
  connection <- rawConnection(charToRaw(text))
  on.exit(close(connection))
  reader(
    connection,
    sep = sep,
    quote = "\"",
    blank.lines.skip = FALSE,
    comment.char = "",
    ...
  )
}

# The one that splits the most of the first lines into the same number of
# fields.
find_separator <- function(text) {
  start <- sub(
    "[^\r\n]*$",
    "",
    substr(paste0(substr(text, 1, 5e6), "\n"), 1, 5e6)
  )
  if (nchar(start) > 1e5) {
    start <- sub("(?s)^((?:[^\n]*\n){40}).*", "\\1", start, perl = TRUE)
  }
  choices <- c("\t", ";", ",", "|")
  agreement <- vapply(
    choices,
    function(sep) {
      counts <- suppressWarnings(with_text(start, utils::count.fields, sep))
      counts <- counts[which(counts > 1)]
      if (length(counts) > 0) max(tabulate(counts)) else 0L
    },
    0L
  )
  choices[which.max(agreement)]
}

delimited_table <- function(text, file, is_header) {
  sep <- find_separator(text)
  broken <- function(warning) {
    fail(
      "{.file {file}} has a quote that never closes. Mend it, or export it
       again if it is cut off."
    )
  }
  counts <- tryCatch(
    with_text(text, utils::count.fields, sep),
    warning = broken
  )
  lines <- which(!is.na(counts))
  if (max(counts[lines], 0) == 0) {
    fail("{.file {file}} is empty. Export it again.")
  }
  columns <- tryCatch(
    warning = broken,
    with_text(
      text,
      scan,
      sep,
      what = rep(list(""), max(counts[lines])),
      fill = TRUE,
      strip.white = TRUE,
      na.strings = character(),
      encoding = "UTF-8",
      quiet = TRUE
    )
  )
  filled <- Reduce(function(count, values) count + nzchar(values), columns, 0L)
  rows <- which(filled > 0)
  fields <- function(row) vapply(columns, `[`, "", row)
  header <- Find(
    function(row) filled[row] > 1 && is_header(fields(row)),
    utils::head(rows, 50)
  ) %||%
    rows[filled[rows] > max(filled) / 2][1]
  names <- fields(header)
  width <- max(which(nzchar(names)), 1)
  rows <- rows[rows > header]
  spills <- Reduce(
    `|`,
    lapply(columns[-seq_len(width)], function(values) nzchar(values[rows])),
    FALSE
  )
  check_widths(lines[rows], counts[lines[rows]] < width | spills, width, file)
  table <- lapply(columns[seq_len(width)], `[`, rows)
  structure(
    table,
    names = names[seq_len(width)],
    row.names = lines[rows],
    class = "data.frame"
  )
}

check_widths <- function(lines, odd, width, file) {
  if (!any(odd)) {
    return(invisible())
  }
  fail(c(
    "Line {some_of(lines[odd])} of {.file {file}} does not have the header's
     {width} fields.",
    i = if (identical(which(odd), length(odd))) {
      "That is the last line, so the file may be cut off. Export it again, or
       remove the line."
    } else {
      "Put quotes around values that hold the separator, or remove the line."
    }
  ))
}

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

# Numbers from text, with a decimal point or comma.
as_numbers <- function(x, what) {
  if (is_numbers(x)) {
    return(as.double(x))
  }
  text <- trimws(as.character(x))
  text[tolower(text) %in% c("", "na", "n/a", "#n/a", "null", "none", "-")] <- NA
  marked <- grepl("^[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}$", text)
  dotted <- grepl(".", text, fixed = TRUE)
  # 1.200 is doubtful only among numbers such as 800 or 2,5.
  among_whole <- all(marked[dotted]) &&
    any(grepl("^[0-9]{3}$|,", text[!marked]))
  unclear <- marked & (!dotted | among_whole)
  if (any(unclear)) {
    fail(c(
      "{.field {what}} has {some_of(text[unclear])}, whose mark could be for
       thousands or decimals.",
      i = "Write thousands with no mark, and decimals with one more digit."
    ))
  }
  values <- suppressWarnings(as.double(sub(",", ".", text, fixed = TRUE)))
  odd <- is.na(values) & !is.na(text)
  if (any(odd)) {
    fail(
      "{.field {what}} must be numbers or an ordered factor, but has
       {some_of(text[odd])}."
    )
  }
  values
}
