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
  values <- component_values(fit, draws)
  weights <- draws_of(fit, "pi", TRUE, draws) * sum(data$weights)
  below <- function(q) family_of(fit)$cdf(q, values, exposure)
  expected <- vapply(
    edges,
    function(from) {
      colMeans(weights * (below(from + width - 1) - below(from - 1)))
    },
    numeric(ncol(weights))
  )
  curves <- data.frame(
    count = rep(edges + (width - 1) / 2, each = ncol(weights)),
    expected = c(expected),
    component = gl(ncol(weights), 1, length(expected), component_names(fit))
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
  shown <- spread_rows(fit, 2000)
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
    known <- factor(truth[shown])
    classes <- levels(known)
    table$truth <- known
    marks <- list(
      ggplot2::geom_point(
        ggplot2::aes(colour = .data$truth),
        size = if (rows > 300) 0.7 else 1.6
      ),
      group_colours(
        length(classes),
        "Truth",
        labels = function(x) replace(x, is.na(x), "Unknown"),
        na.value = "grey60"
      )
    )
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$row, .data$share)) +
    ggplot2::geom_hline(
      yintercept = 0.5,
      colour = "grey40",
      linetype = "dashed"
    ) +
    marks +
    ggplot2::facet_wrap(
      "component",
      ncol = ceiling(ncol(responsibilities) / 4)
    ) +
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
