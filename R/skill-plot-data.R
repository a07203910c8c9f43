#' Figures of a judge and of its fit
#'
#' `plot(data, type)` draws a judge from [skill_data()]:
#' * `"difficulty"`: how many problems have each label.
#' * `"solved"`: the share of users who solved each problem, against its label.
#' * `"users"`: each user's mean and sd of the labels that they solved.
#'
#' `plot(fit, type, ...)` draws a fit from [fit_skill()]:
#' * `"ranking"`: the best `n = 50` users, with intervals, or the best of
#'   `users`.
#' * `"skip"`: skill against the chance of skipping, with the best `n = 20`
#'   named. This and `"ranking"` take [ranking()]'s `min_solved`.
#' * `"difficulty"`: each problem's estimated difficulty against its label.
#' * `"discrepancy"`: the `n = 30` problems furthest from their label. In the
#'   default model, with 50 or more labels, that is after allowing for what is
#'   usual at each label.
#'
#' An exam has the first of these, and two more: see [item_table()].
#'
#' @param x A judge.
#' @param type String naming the figure.
#' @param ... Must be empty.
#' @return A ggplot.
#' @name skill_plots
#' @export
#' @examples
#' judge <- simulate_judge(users = 60, problems = 40)
#' plot(judge, "solved")
#' fit <- fit_skill(judge)
#' plot(fit, n = 20)
#' plot(fit, "discrepancy", n = 10)
plot.skill_data <- function(x, type = "difficulty", ...) {
  check_judge(x)
  check_rated(x)
  choices <- list(
    difficulty = plot_labels,
    solved = plot_solved,
    users = plot_users
  )
  draw_figure(x, type, choices, list(...))
}

check_rated <- function(data) {
  if (all(is.na(data$label))) {
    fail(c(
      "This figure needs labels, and no problem has one.",
      i = "{.fn difficulties} gives a fit's estimates without them."
    ))
  }
}

plot_labels <- function(data) {
  label <- data$label[!is.na(data$label)]
  width <- max(min(diff(sort(unique(label)))), diff(range(label)) / 60)
  ggplot2::ggplot(data.frame(label), ggplot2::aes(.data$label)) +
    ggplot2::geom_histogram(
      binwidth = width,
      center = min(label),
      fill = safe_colours[["blue"]],
      colour = "white"
    ) +
    ggplot2::labs(x = "Difficulty label", y = "Problems") +
    figure_theme()
}

plot_solved <- function(data) {
  share <- 100 * solve_counts(data)$problems / length(data$users)
  table <- data.frame(label = data$label, share)[!is.na(data$label), ]
  ggplot2::ggplot(table, ggplot2::aes(.data$label, .data$share)) +
    dots(nrow(table)) +
    ggplot2::labs(x = "Difficulty label", y = "Users who solved it (%)") +
    figure_theme()
}

plot_users <- function(data) {
  cells <- solved_cells(data)
  centre <- mean(data$label, na.rm = TRUE)
  label <- data$label[cells$problem] - centre
  sums <- rowsum(cbind(!is.na(label), label, label^2), cells$user, na.rm = TRUE)
  sums <- unname(sums[sums[, 1] > 1, , drop = FALSE])
  mean <- sums[, 2] / sums[, 1]
  variance <- pmax(sums[, 3] - mean * sums[, 2], 0) / (sums[, 1] - 1)
  table <- data.frame(mean = mean + centre, sd = sqrt(variance))
  ggplot2::ggplot(table, ggplot2::aes(.data$mean, .data$sd)) +
    dots(nrow(table)) +
    ggplot2::labs(
      x = "Mean label of the problems solved",
      y = "Their standard deviation",
      caption = "A dot for each user with two or more rated solves."
    ) +
    figure_theme()
}
