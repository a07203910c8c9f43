# A file as a data frame. `is_header` says whether some fields look like column
# names, so that a title above them can be passed over.
read_table <- function(file, encoding, is_header) {
  if (!file.exists(file) || dir.exists(file)) {
    fail("There is no file called {.file {file}}. Check the path.")
  }
  if (is_workbook(file)) {
    return(below_header(workbook_cells(file), file, is_header))
  }
  text <- read_text(file, encoding)
  start <- substr(text, 1, 1e5)
  if (grepl("^\\s*(\\[\\s*[]{[]|\\{\\s*[\"}])", start)) {
    return(json_table(text, file))
  }
  if (!grepl("\\S", start)) {
    fail("{.file {file}} is empty. Export it again.")
  }
  lines <- utils::head(strsplit(start, "\r\n?|\n")[[1]], 50)
  fields <- strsplit(gsub("\"", "", lines), "[,;\t|]")
  header <- Position(
    function(own) length(own) > 1 && is_header(own),
    fields
  ) %|%
    which.max(lengths(fields) > max(lengths(fields)) / 2)
  below_header(
    delimited_cells(text, file, lines[header], header - 1),
    file,
    is_header,
    header - 1
  )
}

# fread() warns where it leaves lines out or mends quotes. Given an uneven line
# near the top, it starts below that without a word.
delimited_cells <- function(text, file, header, skip) {
  choices <- c("\t", ";", ",", "|")
  marks <- strsplit(gsub("\"[^\"]*\"", "", header), "")[[1]]
  sep <- choices[which.max(tabulate(match(marks, choices), 4))]
  # Old Macs' line ends, and empty rows of any width.
  text <- gsub(
    "(\r(?!\n)|\n(?=[ \t,;|]+(\r|\n|$)))([ \t,;|]+(?=\r|\n|$))?",
    "\n",
    text,
    perl = TRUE,
    useBytes = TRUE
  )
  is_whole <- TRUE
  cells <- withCallingHandlers(
    data.table::fread(
      text = if (endsWith(text, "\n")) text else paste0(text, "\n"),
      sep = sep,
      skip = skip,
      header = FALSE,
      colClasses = "character",
      na.strings = NULL,
      blank.lines.skip = TRUE,
      encoding = "UTF-8",
      data.table = FALSE,
      showProgress = FALSE
    ),
    warning = function(warning) {
      is_whole <<- FALSE
      invokeRestart("muffleWarning")
    },
    error = function(error) refuse_uneven(text, file, sep, skip)
  )
  squeeze <- function(x) gsub("[\",;|[:space:]]", "", paste(x, collapse = ""))
  if (
    !is_whole ||
      ncol(cells) < 1 + sep %in% marks ||
      !startsWith(squeeze(unlist(cells[1, ])), squeeze(header))
  ) {
    refuse_uneven(text, file, sep, skip)
  }
  if (grepl("\"\"", text, perl = TRUE, useBytes = TRUE)) {
    cells[] <- lapply(
      cells,
      gsub,
      pattern = "\"\"",
      replacement = "\"",
      fixed = TRUE
    )
  }
  cells
}

refuse_uneven <- function(text, file, sep, skip) {
  connection <- rawConnection(charToRaw(text))
  on.exit(close(connection))
  counts <- suppressWarnings(utils::count.fields(
    connection,
    sep,
    "\"",
    skip,
    FALSE,
    ""
  ))
  line <- skip +
    c(which(counts > 0 & counts != counts[1]), which(is.na(counts)), 1)[1]
  fail(c(
    "Line {line} of {.file {file}} does not split into the header's fields.",
    i = "If the file is cut off, export it again. Otherwise put quotes around
         values that hold the separator, and close every quote."
  ))
}

is_workbook <- function(file) {
  start <- readBin(file, "raw", 4)
  identical(start, charToRaw("PK\003\004")) ||
    identical(start, as.raw(c(0xd0, 0xcf, 0x11, 0xe0)))
}

workbook_cells <- function(file) {
  rlang::check_installed("readxl", "to read a workbook.")
  cells <- tryCatch(
    readxl::read_excel(
      file,
      col_names = FALSE,
      col_types = "list",
      .name_repair = "minimal"
    ),
    error = function(error) {
      fail(
        "{.file {file}} is a zip archive or a damaged workbook. Unpack it, or
         export it again."
      )
    }
  )
  sheets <- readxl::excel_sheets(file)
  if (length(sheets) > 1) {
    cli::cli_inform(
      "Read only the first sheet, {.val {sheets[1]}}. To read another, move it
       to the front."
    )
  }
  as_typed <- function(cell) {
    if (inherits(cell, "POSIXt")) {
      sub("^1899-12-3. ", "", format(cell))
    } else {
      as_text(cell)
    }
  }
  list2DF(lapply(cells, function(column) vapply(column, as_typed, "")))
}

# Names the columns, and drops titles, empty rows and empty unnamed columns.
below_header <- function(cells, file, is_header, skipped = 0) {
  empty <- Reduce(
    function(rows, values) rows[!nzchar(values[rows])],
    cells,
    seq_len(nrow(cells))
  )
  rows <- if (length(empty) > 0) {
    seq_len(nrow(cells))[-empty]
  } else {
    seq_len(nrow(cells))
  }
  top <- utils::head(rows, 50)
  filled <- Reduce(
    function(count, values) count + nzchar(values[top]),
    cells,
    0L
  )
  fields <- function(row) vapply(cells, `[`, "", row, USE.NAMES = FALSE)
  header <- Find(function(row) is_header(fields(row)), top[filled > 1]) %||%
    top[filled > max(filled, 0) / 2][1]
  if (is.na(header)) {
    fail("{.file {file}} has no rows of data. Export it again.")
  }
  rows <- rows[rows > header]
  table <- stats::setNames(lapply(cells, `[`, rows), fields(header))
  used <- nzchar(names(table))
  used[!used] <- vapply(table[!used], function(values) any(nzchar(values)), NA)
  if (any(used[-seq_len(max(which(nzchar(names(table))), 1))])) {
    fail(
      "{.file {file}} has values to the right of its last named column. Name
       that column, or remove them."
    )
  }
  structure(
    table[used],
    row.names = rows + as.integer(skipped),
    class = "data.frame"
  )
}
