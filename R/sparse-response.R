# A list of `family` and `y`, with a binomial's `trials` and the names of any
# `outcomes`.
as_response <- function(y, family, outcomes = NULL) {
  y <- plain_numbers(y)
  is_text <- any(is.factor(y), is.character(y))
  if (!is_text && !is_numbers(y) || NCOL(y) > 2) {
    refuse(y, "y", "one numeric response, or a binary one")
  }
  is_binary <- any(is_text, NCOL(y) == 2, all(y %in% 0:1))
  family <- family %||% if (is_binary) "binomial" else "gaussian"
  if (family == "binomial") {
    return(c(family = family, binomial_response(y, is_text, outcomes)))
  }
  if (is_text || NCOL(y) != 1) {
    refuse(y, "y", paste("one numeric response for the", family, "family"))
  }
  if (!regression_families[[family]]$has_sigma) {
    check_counts(
      y,
      paste("A", family, "response must be whole numbers from 0 up")
    )
  }
  list(family = family, y = as.double(y))
}

binomial_response <- function(y, is_text, outcomes) {
  if (is_text) {
    outcomes <- outcomes %||% levels(factor(y))
    if (length(outcomes) != 2 || !all(y %in% c(outcomes, NA)) || NCOL(y) > 1) {
      fail(c(
        "The response has the values {some_of(as.character(y))}.",
        i = "Give a numeric response, or one with two levels."
      ))
    }
    y <- y == outcomes[2]
  }
  rule <- "A binomial response must be 0 or 1, or cbind(successes, failures)"
  counts <- if (NCOL(y) == 2) y else cbind(y, 1 - y)
  check_counts(counts, rule, y)
  list(
    y = as.double(counts[, 1]),
    trials = unname(rowSums(counts)),
    outcomes = outcomes
  )
}

check_counts <- function(counts, rule, given = counts) {
  bad <- which(counts < 0 | counts > 1e12 | counts != round(counts))[1]
  if (!is.na(bad)) {
    fail(c(
      "{rule}, but row {(bad - 1) %% NROW(given) + 1} has
       {given[(bad - 1) %% length(given) + 1]}.",
      i = "Correct it, or choose another {.arg family}."
    ))
  }
}

# The response in a form that as_response() reads.
given_response <- function(design) {
  if (!is.null(design$outcomes)) {
    factor(design$outcomes[design$y + 1], design$outcomes)
  } else if (design$family == "binomial") {
    cbind(design$y, design$trials - design$y)
  } else {
    design$y
  }
}

new_response <- function(design, newdata) {
  if (is.null(design$terms)) {
    fail("New rows' trials can only be found through a formula. Fit with one.")
  }
  response <- design$terms[[2]]
  check_columns(
    newdata,
    intersect(all.vars(response), names(design$source)),
    "newdata"
  )
  y <- explain_failure(
    eval(response, newdata, environment(design$terms)),
    "`newdata` does not match the fit"
  )
  as_response(y, design$family, design$outcomes)
}
