# Users' values reach a message only through {}, so they are never evaluated.
fail <- function(message, env = parent.frame()) {
  cli::cli_abort(message, class = "hmcfit_error", call = NULL, .envir = env)
}

fail_from_c <- function(message) {
  fail("{message}")
}

describe <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    if (is.character(x)) encodeString(x, quote = "\"") else format(x)
  } else {
    size <- if (length(dim(x)) > 2) {
      paste("with", length(dim(x)), "dimensions")
    } else {
      paste("of length", length(x))
    }
    paste(if (grepl("^[aeio]", class(x)[1])) "an" else "a", class(x)[1], size)
  }
}

some_of <- function(values, most = 5) {
  values <- unique(values)
  shown <- as.character(utils::head(values, most))
  if (!is.numeric(values)) {
    shown <- encodeString(shown, quote = "\"")
  }
  rest <- length(values) - length(shown)
  paste0(toString(shown), if (rest > 0) paste(" and", big(rest), "more"))
}

big <- function(count) {
  format(count, big.mark = ",", scientific = FALSE, trim = TRUE)
}

counted <- function(count, noun, plural = paste0(noun, "s")) {
  paste(big(count), if (count == 1) noun else plural)
}

refuse <- function(x, arg, wanted) {
  fail("{.arg {arg}} must be {wanted}, not {describe(x)}.")
}

# bit64's integers are doubles underneath, and mean nothing until converted.
plain_numbers <- function(x) {
  if (!inherits(x, "integer64")) {
    return(x)
  }
  kept <- attributes(x)[intersect(names(attributes(x)), c("dim", "dimnames"))]
  `attributes<-`(as.double(x), c(kept, list(names = names(x))))
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && !is.na(x)
}

check_number <- function(
  x,
  min = -Inf,
  max = Inf,
  above = FALSE,
  infinite = FALSE,
  arg = rlang::caller_arg(x)
) {
  value <- plain_numbers(x)
  if (is_number(value) && (is.finite(value) || infinite)) {
    if (all(value >= min, value <= max, value > min | !above)) {
      return(as.double(value))
    }
  }
  refuse(
    x,
    arg,
    paste(
      c(
        if (infinite) "a number" else "a finite number",
        if (min > -Inf) paste(if (above) "above" else "of at least", min),
        if (max < Inf) paste("up to", max)
      ),
      collapse = " "
    )
  )
}

check_count <- function(
  x,
  min = 1,
  max = .Machine$integer.max,
  arg = rlang::caller_arg(x)
) {
  value <- plain_numbers(x)
  if (is_number(value) && all(value >= min, value <= max, value %% 1 == 0)) {
    return(as.integer(value))
  }
  refuse(x, arg, paste("a whole number from", min, "to", big(max)))
}

check_flag <- function(x, arg = rlang::caller_arg(x)) {
  if (!rlang::is_bool(x)) {
    refuse(x, arg, "TRUE or FALSE")
  }
  as.vector(x)
}

check_string <- function(x, arg = rlang::caller_arg(x)) {
  if (!rlang::is_string(x)) {
    refuse(x, arg, "a single string")
  }
  as.vector(x)
}

check_choice <- function(x, choices, arg = rlang::caller_arg(x)) {
  if (!rlang::is_string(x) || !x %in% choices) {
    refuse(x, arg, paste("one of", some_of(choices, Inf)))
  }
  as.vector(x)
}

check_probabilities <- function(x, arg = rlang::caller_arg(x)) {
  value <- plain_numbers(x)
  if (!is.numeric(value) || anyNA(value) || any(value < 0 | value > 1)) {
    refuse(x, arg, "numbers from 0 to 1")
  }
  as.double(value)
}

check_distinct <- function(ids, what) {
  if (anyDuplicated(ids)) {
    fail(c(
      "The names of {what} have duplicates: {some_of(ids[duplicated(ids)])}.",
      i = "Merge them, or give each its own name."
    ))
  }
  ids
}

# `given` is a list of arguments; `others` are only for suggestions.
check_names <- function(given, known, what = "argument", others = NULL) {
  names <- rlang::names2(given)
  if (anyDuplicated(names[nzchar(names)])) {
    fail("Give each {what} once: {some_of(names[duplicated(names)])} repeats.")
  }
  unknown <- setdiff(names, known)[1]
  if (is.na(unknown)) {
    return(invisible(given))
  }
  if (!nzchar(unknown)) {
    fail("There is an unnamed {what} too many. Name it, or leave it out.")
  }
  fail(c(
    "There is no {what} called {.code {unknown}}.",
    i = "{suggest(unknown, c(known, others))}"
  ))
}

check_no_dots <- function(...) {
  own <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  check_names(rlang::enexprs(...), character(), others = own)
}

suggest <- function(word, choices) {
  distance <- utils::adist(word, choices, ignore.case = TRUE)[1, ]
  if (isTRUE(any(distance <= 2))) {
    paste0("Did you mean `", choices[which.min(distance)], "`?")
  } else {
    paste0("The choices are ", some_of(choices, 25), ".")
  }
}
