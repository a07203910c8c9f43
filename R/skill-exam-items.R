#' Describe an exam's items
#'
#' Says how hard each question is, and its *discrimination*: how fast the chance
#' of a right answer rises with skill. An item with a discrimination near 0
#' tells you little, and a negative one probably has the wrong key.
#'
#' `plot(fit, "items", n = 20)` draws the first `n` items' curves, or those
#' named in `items`, over the share of right answers at each level of skill.
#' `plot(fit, "information")` shows where on the scale the exam measures best.
#'
#' @param fit A fit from [fit_skill()] to an [exam][exam_data()].
#' @return A data frame with a row an `item`. It has the posterior median
#'   `discrimination`, `difficulty` and any `guess`, each with the bounds of its
#'   95% interval; the share of answers that are `right`; `infit`, the squared
#'   residuals over their expected size, which is near 1 if the curve fits; and
#'   whether the item is `reversed`, so that weaker people do better on it.
#' @export
#' @examples
#' answers <- 1 * (outer(rnorm(200), seq(-1, 1, 0.25), `-`) > rlogis(1800))
#' item_table(fit_skill(exam_data(answers)))
item_table <- function(fit) {
  fit <- check_fit(fit, "skill_fit")
  if (!is_exam_fit(fit)) {
    fail(
      "Only an exam has items. Use {.fn difficulties}, or fit {.fn exam_data}."
    )
  }
  note_approximate(fit)
  items <- item_draws(fit)
  values <- list(
    discrimination = items$discrimination,
    difficulty = -items$intercept / items$discrimination
  )
  values$guess <- if (fit$options$guessing) items$guess
  intervals <- lapply(names(values), function(name) {
    bounds <- column_quantiles(values[[name]], c(0.5, 0.025, 0.975))
    stats::setNames(
      as.data.frame(bounds),
      paste0(name, c("", "_lower95", "_upper95"))
    )
  })
  signs <- answer_signs(fit$data)
  data.frame(
    item = fit$data$problems,
    intervals,
    right = colSums(signs > 0) / colSums(signs != 0),
    infit = infit(fit, signs),
    reversed = is_reversed(fit),
    row.names = NULL
  )
}

infit <- function(fit, signs) {
  draws <- spread_draws(fit, max(4, min(100, 1e7 %/% length(signs))))
  skills <- draws_of(fit, "pf", TRUE, draws)
  vapply(
    seq_len(ncol(signs)),
    function(item) {
      shown <- which(signs[, item] != 0)
      chances <- right_chance(
        lapply(item_draws(fit, item, draws), c),
        skills[, shown, drop = FALSE]
      )
      sum((t(chances) - (signs[shown, item] > 0))^2) /
        sum(chances * (1 - chances))
    },
    0
  )
}

#' @export
figures.exam_fit <- function(fit) {
  list(
    ranking = plot_ranking,
    items = plot_items,
    information = plot_information
  )
}

# Items by nodes, averaged over some draws.
mean_over_draws <- function(fit, at, grid, value) {
  items <- item_draws(fit, at, spread_draws(fit, 200))
  matrix(
    vapply(
      grid,
      function(skill) colMeans(value(items, skill)),
      numeric(length(at))
    ),
    length(at)
  )
}

plot_items <- function(fit, n = 20, items = NULL) {
  at <- unique(find_members(
    items %||% utils::head(fit$data$problems, check_count(n, max = 100)),
    fit$data,
    "item"
  ))
  if (!length(at) %in% 1:100) {
    refuse(items, "items", "from 1 to 100 items")
  }
  name <- function(item) factor(item, at, fit$data$problems[at])
  grid <- seq(-3, 3, 0.1)
  curves <- data.frame(
    item = name(at),
    skill = rep(grid, each = length(at)),
    right = c(mean_over_draws(fit, at, grid, right_chance))
  )
  # Draws, since shrunken estimates would make every item look steeper.
  skills <- draws_of(
    fit,
    "pf",
    TRUE,
    spread_draws(fit, max(1, min(50, 1e5 %/% fit$dims$pf)))
  )
  cells <- fit$data$cells[fit$data$cells$problem %in% at, ]
  skill <- c(skills[, cells$user])
  each <- function(x) rep(x, each = nrow(skills))
  bin <- findInterval(skill, stats::qnorm(1:5 / 6))
  sums <- rowsum(
    cbind(rep(1, length(skill)), skill, each(cells$solved)),
    6 * each(cells$problem) + bin
  )
  seen <- data.frame(
    item = name(as.integer(rownames(sums)) %/% 6),
    skill = sums[, 2] / sums[, 1],
    right = sums[, 3] / sums[, 1]
  )
  ggplot2::ggplot(curves, ggplot2::aes(.data$skill, .data$right)) +
    ggplot2::geom_line(colour = safe_colours[["blue"]]) +
    ggplot2::geom_point(data = seen, size = 1) +
    ggplot2::facet_wrap("item") +
    ggplot2::scale_y_continuous(
      "Chance of a right answer",
      limits = 0:1,
      breaks = 0:2 / 2
    ) +
    ggplot2::labs(
      x = "Skill",
      caption = "Dots: the share right in each sixth of the people."
    ) +
    figure_theme()
}

plot_information <- function(fit) {
  grid <- seq(-4, 4, 0.1)
  information <- function(items, skill) {
    known <- stats::plogis(items$discrimination * skill + items$intercept)
    items$discrimination^2 *
      (1 - items$guess) *
      known^2 *
      (1 - known) /
      pmax(right_chance(items, skill), 1e-300)
  }
  total <- colSums(mean_over_draws(
    fit,
    seq_along(fit$data$problems),
    grid,
    information
  ))
  ggplot2::ggplot(
    data.frame(skill = grid, total),
    ggplot2::aes(.data$skill, .data$total)
  ) +
    ggplot2::geom_line(colour = safe_colours[["blue"]]) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      x = "Skill",
      y = "Information",
      caption = "A skill's standard error is 1 / sqrt(information)."
    ) +
    figure_theme()
}

refuse_exam <- function(fit, remedy) {
  if (is_exam_fit(fit)) {
    fail("That is for a judge, and this is an exam. Use {.fn {remedy}}.")
  }
}
