#' @export
figures.skill_fit <- function(fit) {
  c(
    list(
      ranking = plot_ranking,
      skip = plot_skip,
      difficulty = plot_difficulty,
      discrepancy = plot_discrepancy
    ),
    if (has_periods(fit)) list(trajectory = plot_trajectory)
  )
}

ranked_users <- function(fit, min_solved) {
  table <- best_first(user_table(fit_at(fit), min_solved))
  if (all(is.na(table$rank))) {
    fail("No user has enough solves to be ranked. Lower {.arg min_solved}.")
  }
  table[!is.na(table$rank), ]
}

plot_ranking <- function(fit, n = 50, min_solved = NULL, users = NULL) {
  table <- ranked_users(fit, min_solved %||% if (!is.null(users)) 0)
  if (!is.null(users)) {
    judge <- fit$options$periods$judge %||% fit$data
    table <- table[
      table$user %in% judge$users[find_members(users, judge, "user")],
    ]
  }
  top <- utils::head(table, check_count(n))
  plot_intervals(top, "skill", paste0(top$user, "  ", format(top$rank))) +
    ggplot2::labs(x = if (is_exam_fit(fit)) "Skill" else "Skill (label units)")
}

plot_skip <- function(fit, n = 20, min_solved = NULL) {
  users <- ranked_users(fit, min_solved)
  top <- utils::head(users, check_count(n, max = 200))
  ggplot2::ggplot(users, ggplot2::aes(.data$q_skip, .data$skill)) +
    dots(nrow(users)) +
    ggplot2::geom_point(data = top, colour = safe_colours[["red"]]) +
    name_points(
      top,
      ggplot2::aes(.data$q_skip, .data$skill, label = .data$user)
    ) +
    ggplot2::scale_x_continuous(
      limits = 0:1,
      expand = ggplot2::expansion(0.08)
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(c(0.04, 0.1))) +
    ggplot2::labs(
      x = "Chance of skipping a problem",
      y = "Skill (label units)",
      caption = paste("Posterior medians. The best", nrow(top), "are named.")
    ) +
    figure_theme()
}

rated_problems <- function(fit) {
  check_rated(fit$data)
  difficulties(fit)[!is.na(fit$data$label), ]
}

plot_difficulty <- function(fit) {
  table <- rated_problems(fit)
  ggplot2::ggplot(table, ggplot2::aes(.data$label, .data$difficulty)) +
    ggplot2::geom_abline(colour = "grey40", linetype = "dashed") +
    dots(nrow(table)) +
    ggplot2::labs(
      x = "Difficulty label",
      y = "Estimated difficulty (label units)",
      caption = "Posterior medians. On the line, estimate and label agree."
    ) +
    figure_theme()
}

plot_discrepancy <- function(fit, n = 30) {
  table <- rated_problems(fit)
  gap <- table$difficulty - table$label
  # Labels' steps need not be even, so a whole level may lie off the line.
  if (has_popularity(fit) && nrow(table) >= 50) {
    trend <- stats::lowess(table$label, gap, 0.3)
    gap <- gap - trend$y[match(table$label, trend$x)]
  }
  furthest <- utils::head(order(-abs(gap)), check_count(n))
  table <- table[furthest[order(-table$difficulty[furthest])], ]
  plot_intervals(table, "difficulty", table$problem) +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$label, shape = "Label"),
      colour = safe_colours[["red"]],
      size = 2.5
    ) +
    ggplot2::scale_shape_manual(NULL, values = 18) +
    ggplot2::labs(x = "Difficulty (label units)")
}
