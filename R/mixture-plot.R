#' @export
figures.mixture_fit <- function(fit) {
  list(components = plot_components, membership = plot_membership)
}

component_names <- function(fit) {
  weights <- stored_summary(fit, "pi")[, "mean"]
  sprintf("%d (%.0f%%)", seq_along(weights), 100 * weights)
}

plot_components <- function(fit) {
  figure <- family_of(fit)$figure(fit)
  figure + group_colours(fit$options$k, "Component (weight)")
}

plot_categories <- function(fit) {
  k <- fit$options$k
  names <- category_names(fit)
  table <- interval_table(stored_summary(fit, "theta"), "theta")
  table$component <- gl(k, 1, nrow(table), component_names(fit))
  table$category <- rep(seq_along(names), each = k)
  named <- unique(round(seq(
    1,
    length(names),
    length.out = min(length(names), 70)
  )))
  upright <- sum(nchar(names[named]) + 1) > 60
  ggplot2::ggplot(
    table,
    ggplot2::aes(
      .data$category,
      .data$theta,
      ymin = .data$lower95,
      ymax = .data$upper95,
      colour = .data$component
    )
  ) +
    ggplot2::geom_pointrange(
      position = ggplot2::position_dodge(0.5),
      size = if (upright) 0.1 else 0.3
    ) +
    ggplot2::scale_x_continuous(
      "Category",
      breaks = named,
      labels = names[named]
    ) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(y = "Probability", caption = "Medians and 95% intervals.") +
    figure_theme() +
    if (upright) {
      ggplot2::theme(
        axis.text.x = ggplot2::element_text(
          size = 7,
          angle = 90,
          hjust = 1,
          vjust = 0.5
        )
      )
    }
}

# With unequal exposures, counts are shown as rates and curves at the median
# one.
plot_rates <- function(fit) {
  data <- fit$data
  exposure <- stats::median(data$exposure)
  counts <- data.frame(
    count = c(data$x) / data$exposure * exposure,
    weight = data$weights
  )
  width <- ceiling((diff(range(counts$count)) + 1) / 45)
  edges <- seq(floor(min(counts$count)), max(counts$count) + 0.5, by = width)
  draws <- spread_draws(fit, 200)
  rates <- draws_of(fit, "lambda")[draws, , drop = FALSE] * exposure
  weights <- draws_of(fit, "pi")[draws, , drop = FALSE] * sum(data$weights)
  expected <- vapply(
    edges,
    function(from) {
      colMeans(
        weights *
          (stats::ppois(from + width - 1, rates) -
            stats::ppois(from - 1, rates))
      )
    },
    numeric(ncol(rates))
  )
  curves <- data.frame(
    count = rep(edges + (width - 1) / 2, each = ncol(rates)),
    expected = c(expected),
    component = gl(ncol(rates), 1, length(expected), component_names(fit))
  )
  ggplot2::ggplot(counts, ggplot2::aes(.data$count)) +
    ggplot2::geom_histogram(
      ggplot2::aes(weight = .data$weight),
      binwidth = width,
      boundary = edges[1] - 0.5,
      fill = "grey85",
      colour = "white"
    ) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$expected, colour = .data$component),
      curves,
      linewidth = 0.8
    ) +
    ggplot2::labs(
      x = if (all(data$exposure == exposure)) {
        "Count"
      } else {
        "Count at the median exposure"
      },
      y = "Observations",
      caption = "Bars: the data. Lines: what each component expects."
    ) +
    figure_theme()
}

plot_membership <- function(fit, truth = NULL) {
  rows <- nrow(fit$data$x)
  if (!is.null(truth) && (!is.atomic(truth) || length(truth) != rows)) {
    refuse(truth, "truth", paste("a class for each of the", rows, "rows"))
  }
  shown <- round(seq(1, rows, length.out = min(rows, 2000)))
  responsibilities <- mixture_rows(fit, take_rows(fit$data, shown), "mean")
  table <- data.frame(
    row = shown,
    share = c(responsibilities),
    component = gl(
      ncol(responsibilities),
      length(shown),
      labels = paste("Component", component_names(fit))
    )
  )
  marks <- dots(length(shown))
  if (!is.null(truth)) {
    table$truth <- factor(truth[shown], exclude = NULL)
    marks <- list(
      ggplot2::geom_point(
        ggplot2::aes(colour = .data$truth),
        size = if (rows > 300) 0.7 else 1.6
      ),
      group_colours(nlevels(table$truth), "Truth", na.value = "grey60")
    )
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$row, .data$share)) +
    ggplot2::geom_hline(
      yintercept = 0.5,
      colour = "grey40",
      linetype = "dashed"
    ) +
    marks +
    ggplot2::facet_wrap("component", ncol = ceiling(ncol(responsibilities) / 4)) +
    ggplot2::scale_y_continuous(
      "Mean membership",
      limits = c(0, 1 + 1e-9),
      breaks = c(0, 0.5, 1)
    ) +
    ggplot2::labs(
      x = "Observation",
      caption = if (length(shown) < rows) {
        paste("2,000 evenly spaced rows of", big(rows))
      }
    ) +
    figure_theme()
}
