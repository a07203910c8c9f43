# Scores, and the mark that passes.

check_pass <- function(pass) {
  is_share <- is.character(pass) && all(grepl("^[0-9]+([.][0-9]+)? ?%$", pass))
  value <- if (is_share) as.double(sub("%", "", pass)) else plain_numbers(pass)
  is_keyed <- length(pass) > 0 &&
    rlang::is_named(pass) &&
    !anyDuplicated(names(pass))
  if (
    !is.numeric(value) ||
      !all(is.finite(value)) ||
      !(length(pass) == 1 || is_keyed)
  ) {
    refuse(
      pass,
      "pass",
      "a number or a share such as \"60%\", or those named by problem"
    )
  }
  list(value = as.double(value), problem = names(pass), is_share = is_share)
}

# Whether each score passes; NA where there is none. `most` is each one's
# maximum, if the table gives it apart from the score.
judge_scores <- function(values, problem, pass, most = NULL) {
  scores <- as_scores(values)
  most <- ifelse(is.na(scores$most), most %||% NA, scores$most)
  mark <- pass$value
  if (!is.null(pass$problem)) {
    mark <- mark[match_ids(problem, pass$problem)]
    if (anyNA(mark)) {
      fail(
        "{.arg pass} has no mark for {some_of(problem[is.na(mark)])}. Add one."
      )
    }
  }
  unknown <- pass$is_share & is.na(most) & !is.na(scores$points)
  if (any(unknown)) {
    fail(c(
      "{.arg pass} is a share, but {some_of(problem[unknown])} has no maximum.",
      i = "Add a row called Points Possible, or give {.arg pass} in points."
    ))
  }
  unclear <- !pass$is_share &
    (mark > most & most > 0 | mark > 0 & mark <= 1 & scores$is_percent)
  if (any(unclear, na.rm = TRUE)) {
    fail(c(
      "{.arg pass} does not fit the scores of
       {some_of(problem[which(unclear)])}, which are out of
       {most[which(unclear)[1]]}.",
      i = "Give a share, as in {.code pass = \"60%\"}, or a mark for each
           problem."
    ))
  }
  if (pass$is_share) {
    100 * scores$points >= mark * most - 1e-9
  } else {
    scores$points >= mark
  }
}

as_scores <- function(values) {
  text <- as_text(values, "score")
  distinct <- unique(text)
  is_percent <- endsWith(distinct, "%")
  parts <- "^([0-9.,]+) ?/ ?([0-9.,]+)$"
  is_fraction <- grepl(parts, distinct)
  # No score runs to thousands, so 33.333 is a decimal.
  number <- function(x) {
    as_numbers(sub("^([0-9]+[.,][0-9]{3})$", "\\10", x), "score")
  }
  most <- ifelse(
    is_percent,
    100,
    number(ifelse(is_fraction, sub(parts, "\\2", distinct), ""))
  )
  points <- number(sub(" ?%$", "", sub(parts, "\\1", distinct)))
  if (any(is.infinite(points))) {
    fail("A score is infinite. Correct it.")
  }
  lapply(
    list(points = points, most = most, is_percent = is_percent),
    `[`,
    match(text, distinct)
  )
}
