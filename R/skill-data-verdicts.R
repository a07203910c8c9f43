plain_verdicts <- function(x) {
  toupper(trimws(gsub("[ _:-]+", " ", as_text(x, "verdict"))))
}

binary_codes <- c("0" = "WA", "1" = "AC")

# TRUE for a solve, FALSE for a failure and NA for neither.
judge_verdicts <- function(values, options, codes = NULL) {
  if (!is.null(options$pass)) {
    return(as_numbers(values, "score") >= options$pass)
  }
  distinct <- unique(values)
  text <- sub("^([0-9])[.,]0+$", "\\1", as_text(distinct, "verdict"))
  if (is.null(codes) && all(text %in% c("0", "1", ""))) {
    codes <- binary_codes
  }
  own <- list(
    solved = options$accepted,
    failed = options$failed,
    ignored = options$ignored
  )
  meaning <- verdict_meanings(
    text,
    lapply(own, function(x) plain_verdicts(x %||% character()))
  )
  spelt <- ifelse(text %in% names(codes), codes[text], text)
  # AtCoder shows a submission being judged as tests done out of the total.
  spelt[
    grepl("^[0-9]+ ?/ ?[0-9]+( [A-Z]+)?$", spelt) &
      identical(options$export, "AtCoder Problems")
  ] <- "WJ"
  meaning[is.na(meaning)] <- verdict_meanings(spelt, known_verdicts)[is.na(
    meaning
  )]
  if (anyNA(meaning)) {
    fail(c(
      "There are unknown verdicts: {some_of(text[is.na(meaning)], 20)}.",
      i = "List each in {.arg accepted}, {.arg failed} or {.arg ignored}. For
           scores, set {.arg pass}."
    ))
  }
  unname(c(solved = TRUE, failed = FALSE, ignored = NA)[meaning])[match(
    values,
    distinct
  )]
}

verdict_meanings <- function(text, vocabulary) {
  rep(names(vocabulary), lengths(vocabulary))[match(
    plain_verdicts(text),
    unlist(vocabulary)
  )]
}

log_verdicts <- function(table, options) {
  scored <- !is.null(options$pass)
  own_words <- !is.null(c(options$accepted, options$failed))
  values <- role_values(
    table,
    if (scored && length(find_column(names(table), "score")) > 0) {
      "score"
    } else {
      "verdict"
    },
    options$verdict,
    scored || own_words,
    "verdict"
  )
  if (is.null(values)) {
    check_no_hidden_verdicts(table, options)
    return(NULL)
  }
  judge_verdicts(
    values,
    options,
    known_exports[[options$export %||% NA_character_]]$codes
  )
}

# Without verdicts every row is a solve, which must not happen by oversight.
check_no_hidden_verdicts <- function(table, options) {
  ids <- c(
    find_column(names(table), "user", options$user),
    find_column(names(table), "problem", options$problem)
  )
  hidden <- vapply(
    as.list(table)[-ids],
    function(values) {
      is.atomic(values) &&
        is.null(dim(values)) &&
        "failed" %in% verdict_meanings(unique(values), known_verdicts) &&
        !is.logical(values)
    },
    NA
  )
  name <- c(
    names(table)[find_column(names(table), "score")],
    names(which(hidden))
  )[1]
  if (!is.na(name)) {
    fail(c(
      "The column {.field {name}} seems to say which submissions passed.",
      i = "Name it in {.arg verdict}, with {.arg pass} if it is a score. If
           every row is a solve, remove it."
    ))
  }
}
