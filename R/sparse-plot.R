#' @export
figures.sparse_fit <- function(fit) {
  list(coefficients = plot_coefficients, shrinkage = plot_shrinkage)
}

shown_of <- function(total, shown) {
  if (length(shown) < total) {
    paste("The", length(shown), "largest effects of", big(total))
  }
}

# Standardised, since columns in different units share the axis.
plot_coefficients <- function(fit, n = 30, standardize = TRUE) {
  shown <- leading_terms(fit, check_count(n))
  names <- coefficient_names(fit$data)
  unit <- if (check_flag(standardize)) coefficient_units(fit$data)[shown] else 1
  quantiles <- column_quantiles(draws_of(fit, "beta", shown), usual_probs)
  plot_intervals(
    interval_table(quantiles * unit, "beta"),
    "beta",
    names[shown]
  ) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey40", linewidth = 0.3) +
    ggplot2::labs(
      x = if (standardize) {
        paste(
          "Change in",
          response_family(fit$data)$link_scale,
          "for one sd of the predictor"
        )
      } else {
        "Coefficient"
      },
      subtitle = shown_of(length(names), shown)
    )
}

# The posterior of kappa is often U-shaped, which an interval would hide.
plot_shrinkage <- function(fit, n = 30) {
  effect <- sampled_means(fit)$beta * fit$data$columns$unit
  shown <- utils::head(order(-abs(effect)), check_count(n))
  kappa <- draws_of(fit, "kappa", shown)
  bins <- 25
  counts <- apply(pmin(floor(kappa * bins) + 1, bins), 2, tabulate, bins)
  rows <- rev(seq_along(shown))
  bars <- data.frame(
    left = (seq_len(bins) - 1) / bins,
    row = rep(rows, each = bins),
    height = 0.8 * c(sweep(counts, 2, apply(counts, 2, max), `/`))
  )
  ggplot2::ggplot(bars) +
    ggplot2::geom_rect(
      fill = safe_colours[["sky"]],
      colour = safe_colours[["sky"]],
      linewidth = 0.25,
      ggplot2::aes(
        xmin = .data$left,
        xmax = .data$left + 1 / bins,
        ymin = .data$row,
        ymax = .data$row + .data$height
      )
    ) +
    ggplot2::geom_point(
      ggplot2::aes(.data$mean, .data$row),
      data.frame(mean = colMeans(kappa), row = rows),
      size = 1.2
    ) +
    kappa_axis() +
    named_rows(fit$data$columns$name[shown]) +
    ggplot2::labs(
      subtitle = shown_of(ncol(fit$data$x), shown),
      caption = "Bars: the posterior, scaled to its peak. Dot: its mean."
    )
}
