#' @export
print.skill_data <- function(x, ...) {
  check_judge(x)
  unrated <- sum(is.na(x$label))
  tally <- function(heading, count, noun) {
    if (isTRUE(count > 0)) sprintf(heading, counted(count, noun))
  }
  record <- x$record
  writeLines(strwrap(
    exdent = 2,
    c(
      paste0("A judge with ", judge_size(x), "."),
      if (unrated < length(x$label)) {
        ends <- signif(c(range(x$label, na.rm = TRUE), x$scale), 6)
        sprintf(
          "Labels run from %s to %s; the scale is %s.",
          ends[1],
          ends[2],
          ends[3]
        )
      },
      tally("Unrated: %s.", unrated, "problem"),
      tally(
        "Tried and failed: %s.",
        sum(!x$cells$solved, na.rm = TRUE),
        "cell"
      ),
      tally("Not available: %s.", sum(is.na(x$cells$solved)), "cell"),
      tally(
        paste0(
          "Read %s",
          sprintf(" from %s", record$export %||% character()),
          "."
        ),
        record$read,
        "row"
      ),
      if (isFALSE(record$verdicts)) {
        "There are no verdicts, so every row is a solve."
      },
      sprintf(
        "Merged with ids that differ only in case, spacing or form: %s.",
        record$respelt
      ),
      sprintf("Taken as neither users nor problems: %s.", record$set_aside),
      tally(
        "Merged %s shared by parallel rounds.",
        length(x$aliases),
        "problem"
      ),
      tally(
        "Left out %s that the judge does not count.",
        record$discounted,
        "row"
      ),
      tally(
        "Merged %s with others for the same user and problem.",
        record$merged,
        "row"
      ),
      tally(
        "Left out %s pending, uncompiled or unjudged.",
        record$unjudged,
        "row"
      ),
      tally("Left out %s after the deadline.", record$late, "row"),
      tally(
        "Left out %s from users not on the roster.",
        record$off_roster,
        "row"
      ),
      tally("Left out %s not on the roster.", record$users_off_roster, "user")
    )
  ))
  invisible(x)
}
