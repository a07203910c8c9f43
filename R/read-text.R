most_text_bytes <- 2e9

read_text <- function(file, encoding) {
  cut_off <- function(...) {
    fail("{.file {file}} is unreadable or cut off. Copy it again.")
  }
  bytes <- tryCatch(read_bytes(file), warning = cut_off)
  if (!has_whole_trailer(file, length(bytes))) {
    cut_off()
  }
  text <- tryCatch(
    # Converting UTF-8 to itself would take longer than parsing it.
    if (encoding == "UTF-8") {
      `Encoding<-`(rawToChar(bytes), "UTF-8")
    } else {
      iconv(list(bytes), encoding, "UTF-8")
    },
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

read_bytes <- function(file) {
  connection <- gzfile(file, "rb")
  on.exit(close(connection))
  chunks <- list()
  size <- file.size(file)
  each <- max(size + 1, 2^22)
  while (size <= most_text_bytes) {
    chunk <- readBin(connection, "raw", each)
    chunks[[length(chunks) + 1]] <- chunk
    size <- sum(as.double(lengths(chunks)))
    if (length(chunk) < each) break
  }
  if (size > most_text_bytes) {
    fail(
      "{.file {file}} holds over 2 GB of text. Split it, and pass all the
       parts."
    )
  }
  if (length(chunks) == 1) chunks[[1]] else unlist(chunks)
}

# R's connections read a cut gzip or bzip2 file as far as it goes, and say
# nothing. A whole gzip ends with its last member's size, and a bzip2 with a
# mark and a sum.
has_whole_trailer <- function(path, size) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  start <- readBin(connection, "raw", 3)
  seek(connection, max(file.size(path) - 11, 0))
  end <- readBin(connection, "raw", 11)
  bits <- function(bytes) {
    paste(as.integer(rev(rawToBits(rev(bytes)))), collapse = "")
  }
  if (identical(start, as.raw(c(0x1f, 0x8b, 0x08)))) {
    sum(as.integer(utils::tail(end, 4)) * 256^(0:3)) <= size
  } else {
    !identical(start, charToRaw("BZh")) ||
      grepl(bits(as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))), bits(end))
  }
}
