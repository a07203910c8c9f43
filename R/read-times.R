# Times as `seconds`, with `whole_day` for those that name only a day.
# `calendar` is FALSE for plain numbers, such as a contest's clock.
as_times <- function(x, what, options) {
  if (inherits(x, "POSIXt")) {
    return(list(
      seconds = as.double(as.POSIXct(x)),
      whole_day = FALSE,
      calendar = TRUE
    ))
  }
  if (!is.atomic(x)) {
    refuse(x, what, "dates or times")
  }
  if (is.numeric(x) && !is.object(x)) {
    return(numbered_times(x, what, options))
  }
  x <- as.character(x)
  text <- unique(x[!x %in% c(NA, "", "NA")])
  times <- if (
    is.null(options$date_format) && all(grepl("^[0-9]+(\\.[0-9]+)?$", text))
  ) {
    numbered_times(as.double(text), what, options)
  } else {
    spelt_times(text, what, options)
  }
  at <- match(x, text)
  times$whole_day <- rep_len(times$whole_day, length(text))[at]
  times$seconds <- times$seconds[at]
  times
}

numbered_times <- function(x, what, options) {
  known <- x[!is.na(x)]
  if (length(known) > 0 && all(known >= 19700101 & known <= 21001231)) {
    days <- sub(
      "(....)(..)(..)",
      "\\1-\\2-\\3",
      replace(sprintf("%.0f", x), is.na(x), NA)
    )
    if (!anyNA(as.Date(days[!is.na(x)], "%Y-%m-%d"))) {
      return(as_times(days, what, options))
    }
  }
  # No submission is after the year 5000, so larger numbers are milliseconds.
  list(
    seconds = ifelse(x > 1e11, x / 1000, x),
    whole_day = FALSE,
    calendar = all(known > 3e8)
  )
}

captures <- function(pattern, text) {
  found <- regexpr(pattern, text, perl = TRUE)
  from <- attr(found, "capture.start")
  parts <- substring(text, from, from + attr(found, "capture.length") - 1)
  matrix(parts, length(text), ncol(from), dimnames = list(NULL, colnames(from)))
}

time_pattern <- paste0(
  "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?",
  "(?<a>[0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<mark>[-/. \u5e74]+)",
  "(?<b>[0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?",
  "[-/., \u6708]+(?<c>[0-9]{1,4})\u65e5?",
  "(?:[t, ]+(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})",
  "(?::(?<second>[0-9]{2}(?:\\.[0-9]+)?))?",
  " *(?<half>[ap]m)? *(?<zone>z|utc|gmt)?",
  "(?:(?<sign>[-+])(?<zh>[0-9]{2}):?(?<zm>[0-9]{2})?)?)?$"
)

spelt_times <- function(text, what, options) {
  format <- options$date_format
  if (!is.null(format)) {
    seconds <- as.double(as.POSIXct(strptime(text, format, options$tz)))
    times <- list(
      seconds = seconds,
      whole_day = !grepl("%[HIRTXcs]", format),
      calendar = TRUE
    )
    # The deadline, or the release dates, may be spelt the usual way.
    if (!anyNA(seconds)) {
      return(times)
    }
  }
  parts <- captures(time_pattern, tolower(trimws(text)))
  number <- function(name) {
    replace(
      suppressWarnings(as.double(parts[, name])),
      !nzchar(parts[, name]),
      0
    )
  }
  day <- calendar_days(parts, text, what)
  hour <- number("hour")
  hour <- ifelse(
    nzchar(parts[, "half"]),
    hour %% 12 + 12 * (parts[, "half"] == "pm"),
    hour
  )
  clock <- sprintf(
    "%s %.0f:%.0f:%f",
    day,
    hour,
    number("minute"),
    number("second")
  )
  read <- function(rows, tz) {
    as.double(as.POSIXct(strptime(clock[rows], "%Y-%m-%d %H:%M:%OS", tz)))
  }
  zoned <- nzchar(parts[, "zone"]) | nzchar(parts[, "sign"])
  seconds <- ifelse(parts[, "sign"] == "-", 60, -60) *
    (60 * number("zh") + number("zm"))
  seconds[zoned] <- seconds[zoned] + read(zoned, "UTC")
  seconds[!zoned] <- read(!zoned, options$tz)
  if (anyNA(seconds)) {
    fail(c(
      "{.field {what}} has {some_of(text[is.na(seconds)], 3)}, which is not a
       clear date.",
      i = "Write it as 2024-01-31, or set {.arg date_format} as for
           {.fn strptime}."
    ))
  }
  list(
    seconds = unname(seconds),
    whole_day = !nzchar(parts[, "hour"]),
    calendar = TRUE
  )
}

# Whether the day or the month comes first is decided once, for the whole
# column.
calendar_days <- function(parts, text, what) {
  month <- function(x) match(substr(x, 1, 3), tolower(month.abb))
  number <- function(x) {
    ifelse(is.na(month(x)), suppressWarnings(as.integer(x)), month(x))
  }
  a <- number(parts[, "a"])
  b <- number(parts[, "b"])
  c <- number(parts[, "c"])
  year_first <- grepl("^[0-9]{4}$", parts[, "a"])
  month_first <- !is.na(month(parts[, "a"]))
  open <- which(
    nchar(parts[, "c"]) == 4 &
      !month_first &
      is.na(month(parts[, "b"])) &
      parts[, "mark"] != "."
  )
  month_first[open] <- any(b[open] > 12)
  if (any(a[open] > 12) == any(b[open] > 12) && any(a[open] != b[open])) {
    fail(c(
      "{.field {what}} has ambiguous dates, such as
       {some_of(text[open][a[open] != b[open]], 1)}:
       the day or the month could come first.",
      i = "Set {.code date_format = \"%d/%m/%Y\"} or {.code \"%m/%d/%Y\"}, with
           {.code %H:%M} if they have times."
    ))
  }
  year <- ifelse(year_first, a, ifelse(c > 999, c, NA))
  sprintf(
    "%d-%d-%d",
    year,
    ifelse(month_first, a, b),
    ifelse(year_first, c, ifelse(month_first, b, a))
  )
}

# The last moment that each time could mean.
latest <- function(times) {
  times$seconds + times$whole_day * (86400 - 1e-3)
}

check_comparable <- function(times, other, what) {
  if (times$calendar != other$calendar) {
    fail(c(
      "The submissions' times and {.field {what}} cannot be compared: one has
       dates, and the other plain numbers.",
      i = "Give both as dates, or both as numbers in one unit."
    ))
  }
}
