# Sorts users and problems so that what an untouched cell means changes at only
# three places along any row; see src/models/skill.h.
judge_sides <- function(data, options) {
  hardest <- hardest_solved(data)
  user_bounds <- band_bounds(hardest, data, options)
  # Strongest first, so a problem too sees skips, the band, and then failures.
  users_past <- function(bound) {
    rev(cumsum(rev(tabulate(bound, length(data$problems)))))
  }
  problem_position <- position_in(order(data$label))
  problem_bounds <- rbind(
    users_past(user_bounds[1, ]),
    users_past(user_bounds[2, ]),
    users_past(user_bounds[3, ])
  )[, problem_position + 1L]
  list(
    users = list(
      position = position_in(order(-hardest)),
      bounds = as.vector(user_bounds)
    ),
    problems = list(
      position = problem_position,
      bounds = as.vector(problem_bounds)
    )
  )
}

position_in <- function(order) {
  order(order) - 1L
}

# A column a user: where the easy problems end, and the hard ones start and end.
band_bounds <- function(hardest, data, options) {
  problems <- length(data$problems)
  if (options$untouched != "unknown") {
    skipped <- if (options$untouched == "skipped") problems else 0L
    return(matrix(c(skipped, skipped, problems), 3, length(hardest)))
  }
  labels <- sort(data$label) / data$scale
  hardest <- hardest / data$scale
  reach <- options$band / data$scale + if (options$edges == "exact") 1e-9 else 0
  bounds <- rbind(
    findInterval(hardest - reach, labels, left.open = TRUE),
    findInterval(hardest + reach, labels),
    length(labels)
  )
  bounds[, is.na(hardest)] <- 0L
  bounds
}
