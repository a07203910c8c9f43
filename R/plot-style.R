# Okabe and Ito's colours, which colour-blind readers can tell apart.
safe_colours <- c(
  blue = "#0072B2",
  orange = "#E69F00",
  green = "#009E73",
  pink = "#CC79A7",
  sky = "#56B4E9",
  red = "#D55E00",
  black = "#000000",
  yellow = "#F0E442"
)

figure_theme <- function() {
  ggplot2::theme_minimal() +
    ggplot2::theme(
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(1, "lines"),
      axis.text = ggplot2::element_text(colour = "grey20"),
      plot.margin = ggplot2::margin(6, 14, 6, 6),
      plot.title.position = "plot",
      plot.caption = ggplot2::element_text(colour = "grey35"),
      legend.position = "bottom"
    )
}

group_colours <- function(count, name, ...) {
  if (count > length(safe_colours)) {
    return(ggplot2::scale_colour_viridis_d(name = name, end = 0.9, ...))
  }
  ggplot2::scale_colour_manual(name = name, values = unname(safe_colours), ...)
}

# Fainter and smaller the more there are.
dots <- function(count, ...) {
  ggplot2::geom_point(
    colour = safe_colours[["blue"]],
    shape = 16,
    alpha = min(0.8, max(0.1, 15 / sqrt(count))),
    size = if (count > 5000) 0.7 else 1.6,
    ...
  )
}

# Boxes and whiskers for the rows of an interval_table(), first row on top.
plot_intervals <- function(table, centre, names) {
  table$row <- rev(seq_len(nrow(table)))
  table$centre <- table[[centre]]
  bar <- function(from, to, ...) {
    ends <- ggplot2::aes(xmin = .data[[from]], xmax = .data[[to]])
    ggplot2::geom_linerange(ends, ...)
  }
  ggplot2::ggplot(table, ggplot2::aes(y = .data$row)) +
    bar(
      "lower95",
      "upper95",
      colour = safe_colours[["blue"]],
      linewidth = 0.4
    ) +
    bar("lower50", "upper50", colour = safe_colours[["sky"]], linewidth = 2.2) +
    ggplot2::geom_point(ggplot2::aes(x = .data$centre), size = 1.1) +
    named_rows(names) +
    ggplot2::labs(caption = "Dot: median. Box: 50% interval. Whiskers: 95%.")
}

# The axis and theme of a figure with a row for each name, the first on top.
named_rows <- function(names) {
  list(
    ggplot2::scale_y_continuous(
      NULL,
      breaks = rev(seq_along(names)),
      labels = names,
      expand = ggplot2::expansion(add = 0.8)
    ),
    figure_theme(),
    ggplot2::theme(
      axis.text.y = ggplot2::element_text(
        size = if (length(names) > 30) 7 else 9
      ),
      panel.grid.major.y = ggplot2::element_line(linewidth = 0.2)
    )
  )
}
