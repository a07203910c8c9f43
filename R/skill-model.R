# The skill model as the C code and the shared R code see it.

has_popularity <- function(fit) {
  identical(fit$options$attempts, "popularity") && !is_retired(fit)
}

#' @export
options_from_format_1.skill_fit <- function(fit) {
  # Its tables stay as they were: see is_anchored() and twins_of().
  fit$options$plain_tables <- TRUE
  if (fit$options$attempts == "popularity") {
    fit$options$retired <- TRUE
    fit$arguments$edges <- NULL
  }
  fit
}

# The prior of each difficulty, in scaled units about `origin`. Rounding makes
# the sampler's input, and so its draws, the same whatever the labels' unit.
difficulty_prior <- function(fit, label = fit$data$label) {
  scale <- fit$data$scale
  known <- fit$data$label[!is.na(fit$data$label)] / scale
  origin <- if (length(known)) mean(known) else 0.5
  spread <- if (length(known)) stats::sd(known) else 0.25
  sd <- ifelse(is.na(label), spread, fit$options$label_sd / scale)
  mean <- ifelse(is.na(label), 0, label / scale - origin)
  list(origin = origin, mean = round(mean, 10), sd = round(sd, 10))
}

#' @export
model_spec.skill_fit <- function(fit) {
  check_current_model(fit)
  data <- fit$data
  prior <- difficulty_prior(fit)
  guess <- rough_levels(data, prior)
  if (lists_failures(fit)) {
    data <- with_failures(data)
  }
  side <- function(of_cell, level) {
    list(of_cell = of_cell - 1L, level_guess = round(level, 10))
  }
  list(
    model = "skill",
    users = side(data$cells$user, guess$skill),
    problems = side(data$cells$problem, guess$difficulty),
    solved = data$cells$solved,
    label = prior$mean,
    label_sd = prior$sd,
    rated = as.integer(!is.na(data$label)),
    origin = prior$origin,
    logit = fit$options$link == "logit",
    own_sigmas = fit$options$sigma == "problem",
    skill_df = fit$options$skill_df,
    gap = period_gaps(fit$options$periods),
    skip = if (!has_popularity(fit)) skip_spec(fit, guess),
    popularity = if (has_popularity(fit)) popularity_spec(fit, guess)
  )
}

# Where chains start, in the sampler's units: an unrated problem is harder the
# fewer solved it, and a user is a little below their hardest solve.
rough_levels <- function(data, prior) {
  solved <- solve_counts(data)
  rarity <- -stats::qnorm(rank(solved$problems) / (length(data$problems) + 1))
  difficulty <- ifelse(is.na(data$label), prior$sd * rarity, prior$mean)
  hardest <- hardest_solved(data, difficulty)
  hardest[is.na(hardest)] <- min(difficulty)
  list(
    skill = hardest - 0.05,
    difficulty = difficulty,
    solved = solved,
    in_reach = findInterval(hardest, sort(difficulty))
  )
}

# Unless solves are rare, compulsory problems' failures are listed one by one.
# Taking solves back from a row of failures would lose digits as sigma falls.
lists_failures <- function(fit) {
  cells <- prod(lengths(fit$data[c("users", "problems")]))
  fit$options$untouched == "failed" && cells < 5 * nrow(fit$data$cells) + 1e4
}

with_failures <- function(data) {
  solved <- matrix(FALSE, length(data$problems), length(data$users))
  solved[cbind(data$cells$problem, data$cells$user)] <- data$cells$solved
  at <- which(!is.na(solved))
  data$cells <- list(
    user = col(solved)[at],
    problem = row(solved)[at],
    solved = solved[at]
  )
  data
}

skip_spec <- function(fit, guess) {
  options <- fit$options
  if (lists_failures(fit)) {
    options$untouched <- "skipped"
  }
  tries <- (guess$solved$users + 1) / (guess$in_reach + 2)
  c(
    judge_sides(fit$data, options),
    list(
      compulsory = fit$options$untouched == "failed",
      prior_skips = 1 / (fit$options$try_rate %||% 0.5) - 1,
      skip_guess = -stats::qlogis(tries)
    )
  )
}

#' @export
overview.skill_fit <- function(fit) {
  list(
    title = c(
      paste0(
        "Skill model: ",
        judge_size(fit$options$periods$judge %||% fit$data),
        "."
      ),
      if (has_periods(fit)) {
        sprintf(
          "Skill changes over %d periods; see trajectories().",
          length(fit$options$periods$start)
        )
      },
      untouched_reading(fit),
      if (all(is.na(fit$data$label))) {
        "No problem has a label, so the scale's origin and unit are arbitrary."
      },
      sprintf(
        "Parameters are in label units divided by %s; see ranking() and %s",
        format(fit$data$scale, digits = 4),
        "difficulties()."
      )
    ),
    sampler = "HMC by blocks, with moves of the whole scale",
    pars = names(fit$dims)[lengths(fit$dims) == 0]
  )
}

untouched_reading <- function(fit) {
  options <- fit$options
  what <- if (is_table(fit$data)) "Zeros" else "Untouched problems"
  reading <- if (options$untouched != "unknown") {
    options$untouched
  } else if (options$attempts != "skip") {
    "not tried, or too hard; problems differ in popularity"
  } else {
    paste0("skipped or failed", if (has_band(fit)) ", by the band")
  }
  paste0(
    what,
    " are read as ",
    reading,
    if (isTRUE(options$is_exam)) {
      ", since nobody seems to skip (see `untouched`)"
    },
    "."
  )
}
