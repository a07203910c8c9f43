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
