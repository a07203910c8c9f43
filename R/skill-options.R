# fit_skill()'s arguments, checked and complete.
skill_options <- function(data, given) {
  attempts <- chosen_attempts(given)
  link <- given$link %||% if (attempts == "skip") "probit" else "logit"
  steps <- diff(sort(unique(data$label)))
  band <- given$band %||%
    max(data$scale / 5, stats::median(steps), na.rm = TRUE)
  options <- list(
    link = check_choice(link, c("probit", "logit")),
    skill_df = check_number(
      given$skill_df,
      0,
      above = TRUE,
      infinite = TRUE,
      arg = "skill_df"
    ),
    label_sd = check_number(
      given$label_sd %||% (data$scale / 10),
      0,
      arg = "label_sd"
    ),
    band = check_number(band, 0, infinite = TRUE),
    edges = check_choice(
      given$edges %||% "exact",
      c("exact", "floating"),
      "edges"
    ),
    sigma = check_choice(given$sigma, c("common", "problem"), "sigma"),
    attempts = attempts,
    untouched = check_choice(
      given$untouched %||% "unknown",
      c("unknown", "skipped", "failed"),
      "untouched"
    )
  )
  options$try_rate <- check_try_rate(given$try_rate, options)
  check_skill_options(data, options, given)
  if (attempts == "skip") {
    if (!is.null(given$period)) {
      fail(
        "{.arg period} needs the default model. Leave out the options that
         choose the post's."
      )
    }
    return(options)
  }
  options$band <- Inf
  if (
    is.null(c(given$attempts, given$untouched, given$period)) &&
      looks_like_exam(data)
  ) {
    exam <- list(attempts = "skip", untouched = "failed", is_exam = TRUE)
    return(utils::modifyList(options, exam))
  }
  c(options, popularity_options(data, options))
}

# Compulsory problems leave nothing to choose, which the post's model allows.
chosen_attempts <- function(given) {
  implies_skip <- !is.null(c(given$band, given$edges, given$try_rate)) ||
    identical(given$untouched, "failed")
  check_choice(
    given$attempts %||% if (implies_skip) "skip" else "popularity",
    c("popularity", "skip"),
    "attempts"
  )
}

check_try_rate <- function(try_rate, options) {
  if (is.null(try_rate)) {
    return(NULL)
  }
  if (options$attempts == "popularity" || options$untouched == "failed") {
    fail("These options have no {.field q_skip}. Leave out {.arg try_rate}.")
  }
  check_number(try_rate, 1e-6, 0.99)
}

check_skill_options <- function(data, options, given) {
  popularity <- options$attempts == "popularity"
  wants_band <- isTRUE(given$band < Inf) || options$edges == "floating"
  if (wants_band && (popularity || options$untouched != "unknown")) {
    fail("These options have no band. Leave out {.arg band} and {.arg edges}.")
  }
  if (popularity && options$untouched == "failed") {
    fail(
      "Compulsory problems have no popularity. Leave out {.arg attempts} or
       {.arg untouched}."
    )
  }
  if (options$untouched == "skipped" && all(data$cells$solved, na.rm = TRUE)) {
    fail(c(
      "With untouched problems skipped and no failure recorded, nothing limits
       anyone's skill.",
      i = "Include the failed submissions, or leave out {.arg untouched}."
    ))
  }
  if (!any(data$cells$solved, na.rm = TRUE)) {
    fail(
      "Nobody solved anything. Print the data, and check its verdicts, roster
       and deadline."
    )
  }
}
