# The categories that separate the components most, by the log of the ratio of
# the largest probability to the smallest. Rare categories have noisy ratios, so
# the ratio is the least that the 50% intervals allow.
plot_categories <- function(fit, most = 24) {
  k <- fit$options$k
  names <- category_names(fit)
  table <- interval_table(stored_summary(fit, "theta"), "theta")
  table$component <- gl(k, 1, nrow(table), component_names(fit))
  category <- rep(seq_along(names), each = k)
  shown <- seq_along(names)
  is_cut <- length(names) > most
  if (is_cut) {
    ratio <- tapply(table$lower50, category, max) /
      tapply(table$upper50, category, min)
    shown <- utils::head(order(-ratio), most)
  }
  table$row <- length(shown) +
    1 -
    match(category, shown) -
    (as.integer(table$component) - (k + 1) / 2) * 0.6 / k
  on_logs <- is_cut && family_of(fit)$kind == "counts"
  ggplot2::ggplot(
    table[!is.na(table$row), ],
    ggplot2::aes(
      .data$theta,
      .data$row,
      xmin = .data$lower95,
      xmax = .data$upper95,
      colour = .data$component
    )
  ) +
    ggplot2::geom_pointrange(size = 0.2) +
    (if (on_logs) ggplot2::scale_x_log10() else ggplot2::expand_limits(x = 0)) +
    named_rows(names[shown]) +
    ggplot2::labs(
      x = if (on_logs) "Probability (log scale)" else "Probability",
      subtitle = if (is_cut) {
        paste(
          "The",
          most,
          "of",
          big(length(names)),
          "that differ most between components"
        )
      },
      caption = "Medians and 95% intervals."
    )
}
