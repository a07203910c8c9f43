#' Rank the users and rate the problems
#'
#' `ranking()` gives each user's skill and rank, and `difficulties()` each
#' problem's difficulty. Both come with intervals: users whose rank intervals
#' overlap widely cannot be told apart.
#'
#' @param fit A fit from [fit_skill()].
#' @param min_solved Number. Users with fewer solves come last, with an estimate
#'   and no rank, since so few say little. By default
#'   5, or a tenth of the median user's solves if that is less.
#' @param at For a fit with a `period`: a date, time or number. Each user then
#'   has the skill of their last active period by that time. By default their
#'   last of all.
#' @return A data frame in label units, with the posterior median and the bounds
#'   of its 50% and 95% intervals.
#'
#'   `ranking()` has the best user first: `rank`, `user`, `skill`, `lower95`,
#'   `lower50`, `upper50`, `upper95`, `rank_lower95` and `rank_upper95` (from up
#'   to 1,000 draws), `q_skip` (the chance of skipping an easy problem) and
#'   `solved`. Users with identical records share an estimate and a rank.
#'
#'   `difficulties()` keeps the data's order: `problem`, `label`, `difficulty`,
#'   the same four bounds, and `solved`.
#'
#'   With no labels, the scale's origin and unit are arbitrary. Each draw is
#'   then put on the scale at which the skills have their usual mean and sd, so
#'   that intervals show only what is uncertain about the user or problem.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(users = 60, problems = 40))
#' head(ranking(fit))
#' head(difficulties(fit))
ranking <- function(fit, min_solved = NULL, at = NULL) {
  fit <- fit_at(check_fit(fit, "skill_fit"), at)
  note_approximate(fit)
  twin <- twins_of(fit)
  table <- user_table(fit, min_solved, twin)
  ranked <- which(!is.na(table$rank))
  bounds <- pool_twins(rank_bounds(fit, ranked), twin[ranked])
  table$rank_lower95[ranked] <- as.integer(floor(bounds[, 1]))
  table$rank_upper95[ranked] <- as.integer(ceiling(bounds[, 2]))
  best_first(table)
}

#' @rdname ranking
#' @export
difficulties <- function(fit) {
  fit <- check_fit(fit, "skill_fit")
  refuse_exam(fit, "item_table")
  note_approximate(fit)
  data.frame(
    problem = fit$data$problems,
    label = fit$data$label,
    interval_table(level_quantiles(fit, "d_true"), "difficulty"),
    solved = solve_counts(fit$data)$problems
  )
}

# ranking() in the data's order, without the costly interval for the rank.
user_table <- function(fit, min_solved, twin = twins_of(fit)) {
  solved <- solve_counts(fit$data)$users
  min_solved <- min_solved %||% usual_min_solved(fit)
  skills <- interval_table(
    pool_twins(level_quantiles(fit, "pf"), twin),
    "skill"
  )
  ranked <- solved >= check_number(min_solved, 0)
  data.frame(
    rank = rank(ifelse(ranked, -skills$skill, NA), "keep", "min"),
    user = fit$data$users,
    skills,
    rank_lower95 = NA_integer_,
    rank_upper95 = NA_integer_,
    q_skip = median_skips(fit),
    solved = solved
  )
}

usual_min_solved <- function(fit) {
  if (is_exam_fit(fit)) {
    0
  } else {
    min(5, stats::median(solve_counts(fit$data)$users) / 10)
  }
}

# `median_of` gives the users' medians of one of their parameters.
median_skips <- function(fit, median_of = stored_medians(fit)) {
  unname(
    if (is_retired(fit)) {
      stats::plogis(-median_of("activity"))
    } else if (has_popularity(fit)) {
      easy_skips(fit, median_of("activity"), stored_medians(fit)("slope"))
    } else if (fit$options$untouched == "failed") {
      0
    } else {
      median_of("q_skip")
    }
  )
}

stored_medians <- function(fit) {
  function(name) {
    if (name %in% fit$dropped) NA_real_ else stored_summary(fit, name)[, "50%"]
  }
}

best_first <- function(table) {
  table <- table[order(table$rank, -table$skill), ]
  rownames(table) <- NULL
  table
}

rank_bounds <- function(fit, users) {
  ranks <- .Call(
    ffi_rank_rows,
    draws_of(fit, "pf", users, spread_draws(fit, 1000))
  )
  column_quantiles(ranks, c(0.025, 0.975))
}

# For each user, the first one with the same record. Sums of weights that differ
# by problem and outcome tell records apart.
twins_of <- function(fit) {
  data <- fit$data
  if (isTRUE(fit$options$plain_tables) || isTRUE(fit$options$is_snapshot)) {
    return(seq_along(data$users))
  }
  cells <- data$cells
  kind <- match(cells$solved, c(TRUE, FALSE, NA))
  kinds <- seq_len(3 * length(data$problems))
  key <- complex(length(data$users))
  weights <- round(2^28 * cbind(sin(kinds^1.5), cos(kinds^1.7)))
  sums <- rowsum(
    weights[3L * (cells$problem - 1L) + kind, , drop = FALSE],
    cells$user
  )
  key[as.integer(rownames(sums))] <- complex(
    real = sums[, 1],
    imaginary = sums[, 2]
  )
  match(key, key)
}

# Twins have one posterior, so only Monte Carlo error could part them.
pool_twins <- function(table, twin) {
  group <- match(twin, unique(twin))
  (rowsum(table, group) / tabulate(group))[group, , drop = FALSE]
}
