plot_gaussians <- function(fit) {
  values <- mean_values(fit)
  count <- ncol(fit$data$x)
  means <- values[, seq_len(count), drop = FALSE]
  spread <- values[, -seq_len(count), drop = FALSE]
  covariance <- lapply(asplit(spread, 1), function(own) {
    if (length(own) == count) diag(own^2, count) else matrix(own, count)
  })
  figure <- if (count == 1) plot_densities else plot_ellipses
  figure(fit, means, covariance) + figure_theme()
}

plot_densities <- function(fit, means, covariance) {
  x <- c(fit$data$x)
  grid <- seq(min(x), max(x), length.out = 400)
  weights <- stored_summary(fit, "pi")[, "mean"]
  curves <- data.frame(
    x = rep(grid, each = length(weights)),
    component = factor(component_names(fit), component_names(fit))
  )
  curves$density <- weights *
    stats::dnorm(curves$x, means, sqrt(unlist(covariance)))
  ggplot2::ggplot(
    data.frame(x, weight = fit$data$weights),
    ggplot2::aes(.data$x)
  ) +
    ggplot2::geom_histogram(
      ggplot2::aes(
        y = ggplot2::after_stat(.data$density),
        weight = .data$weight
      ),
      bins = 40,
      fill = "grey85",
      colour = "white"
    ) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$density, colour = .data$component),
      curves,
      linewidth = 0.8
    ) +
    ggplot2::labs(
      x = colnames(fit$data$x) %||% "Value",
      y = "Density",
      caption = "Bars: the data. Lines: each component's part of the density."
    )
}

# On the two variables whose means differ most for their spread.
plot_ellipses <- function(fit, means, covariance) {
  within <- Reduce(`+`, lapply(covariance, diag))
  shown <- sort(order(-colSums(scale(means, scale = FALSE)^2) / within)[1:2])
  names <- factor(component_names(fit), component_names(fit))
  angle <- seq(0, 2 * pi, length.out = 100)
  circle <- cbind(cos(angle), sin(angle)) * sqrt(stats::qchisq(0.9, 2))
  outlines <- do.call(
    rbind,
    lapply(seq_along(names), function(k) {
      points <- circle %*% chol(covariance[[k]][shown, shown])
      data.frame(
        x = points[, 1] + means[k, shown[1]],
        y = points[, 2] + means[k, shown[2]],
        component = names[k]
      )
    })
  )
  data <- take_rows(fit$data, spread_rows(fit, 3000))
  points <- data.frame(
    x = data$x[, shown[1]],
    y = data$x[, shown[2]],
    component = names[max.col(mixture_rows(fit, data, "mean"), "first")]
  )
  axes <- column_names(data$x)[shown]
  ggplot2::ggplot(
    points,
    ggplot2::aes(.data$x, .data$y, colour = .data$component)
  ) +
    ggplot2::geom_path(data = outlines, linewidth = 0.7) +
    ggplot2::geom_point(shape = 16, size = 1.4, alpha = 0.6) +
    ggplot2::labs(
      x = axes[1],
      y = axes[2],
      subtitle = if (ncol(means) > 2) {
        paste("The two most telling of", ncol(means), "variables")
      },
      caption = "Each ellipse holds 90% of its component."
    )
}
