# A file as a data frame. `is_header` says whether some fields look like column
# names, so that a title above them can be passed over. `is_time` says which
# names are those of times.
read_table <- function(
  file,
  encoding,
  is_header,
  is_time = function(names) FALSE
) {
  if (!file.exists(file) || dir.exists(file)) {
    fail("There is no file called {.file {file}}. Check the path.")
  }
  if (is_workbook(file)) {
    return(below_header(workbook_cells(file, is_header), file, is_header))
  }
  reserve_heap(min(file.size(file), 1e8), 1)
  bytes <- read_utf8(file, encoding)
  start <- iconv(bytes_to_text(utils::head(bytes, 1e5)), "UTF-8", "UTF-8", "?")
  if (grepl("^\\s*(\\[\\s*[]{[]|\\{\\s*[\"}])", start)) {
    return(json_table(check_utf8(bytes_to_text(bytes), file, encoding), file))
  }
  if (!grepl("\\S", start)) {
    fail("{.file {file}} is empty. Export it again.")
  }
  lines <- utils::head(
    strsplit(gsub("\r\n?", "\n", start, perl = TRUE), "\n", fixed = TRUE)[[1]],
    50
  )
  fields <- strsplit(gsub("\"", "", lines), "[,;\t|]")
  header <- Position(
    function(own) length(own) > 1 && is_header(own),
    fields
  ) %|%
    which.max(
      lengths(fields) > max(lengths(fields)) / 2 & grepl("[^ \t,;|\"]", lines)
    )
  # A plain file is read again, and holding its bytes meanwhile would slow that.
  if (is_plain_file(file, encoding)) {
    bytes <- NULL
  }
  table <- delimited_table(
    bytes,
    file,
    encoding,
    lines[header],
    header - 1,
    is_time
  )
  filled_table(table, file, header)
}

is_filled <- function(values) {
  if (is.character(values)) nzchar(values) else !is.na(values)
}

fields_of <- function(cells, row) {
  vapply(cells, `[`, "", row, USE.NAMES = FALSE)
}

# How many fields each of a sheet's first rows has, named by row.
top_widths <- function(cells) {
  filled <- Reduce(
    \(count, values) count + nzchar(values),
    cells,
    integer(nrow(cells))
  )
  utils::head(stats::setNames(filled, seq_along(filled))[filled > 0], 50)
}

named_row <- function(cells, is_header, widths = top_widths(cells)) {
  rows <- as.integer(names(which(widths > 1)))
  Find(function(row) is_header(fields_of(cells, row)), rows)
}

# A sheet's cells, named by its header and without any title above that.
below_header <- function(cells, file, is_header) {
  widths <- top_widths(cells)
  header <- named_row(cells, is_header, widths) %||%
    as.integer(names(which(widths > max(widths, 0) / 2)))[1]
  if (is.na(header)) {
    fail("{.file {file}} has no rows of data. Export it again.")
  }
  table <- stats::setNames(
    lapply(cells, `[`, -seq_len(header)),
    fields_of(cells, header)
  )
  filled_table(table, file, header)
}

# Drops empty rows and empty unnamed columns. Rows keep the file's numbers.
filled_table <- function(table, file, header) {
  empty <- Reduce(
    function(rows, values) rows[!is_filled(values[rows])],
    table,
    if (any(vapply(table, \(x) is.numeric(x) && !anyNA(x), NA))) {
      integer()
    } else {
      seq_along(table[[1]])
    }
  )
  rows <- seq_along(table[[1]]) + as.integer(header)
  if (length(empty) > 0) {
    rows <- rows[-empty]
    table <- lapply(table, `[`, -empty)
  }
  used <- nzchar(names(table))
  used[!used] <- vapply(
    table[!used],
    function(values) any(is_filled(values)),
    NA
  )
  if (any(used[-seq_len(max(which(nzchar(names(table))), 1))])) {
    fail(
      "{.file {file}} has values to the right of its last named column. Name
       that column, or remove them."
    )
  }
  structure(table[used], row.names = rows, class = "data.frame")
}
