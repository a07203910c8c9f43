#' Choose the number of components
#'
#' Fits a mixture with each number of components `k`, and scores how well it
#' predicts a row that it has not seen. The score is *elpd*: the log of the
#' probability given to each row when it is left out, added up. [fit_mixture()]
#' does this itself if you give no `k`.
#'
#' Each further component must raise `elpd` by a *margin* of 3, since a spare
#' one moves it by less than that. So the choice has the largest `elpd` less `k`
#' margins. No family fits real data exactly, and a component with many
#' parameters gains more from mending that. So the margin is at least 1.5 times
#' the root of their number for Gaussians, and half their number for tables of
#' counts. Standard errors play no part, since one far outlier can make them as
#' large as any gain.
#'
#' @param x Data, as for [fit_mixture()]; for the methods, a result of
#'   `compare_k()`.
#' @param k Vector of whole numbers. By default from 1 up, until two in a row
#'   gain nothing, and at most to 20.
#' @inheritParams fit_mixture
#' @return A data frame with a row for each `k`: `elpd` (the expected log
#'   predictive density) and its `se`, the `elpd_diff` from the best and its
#'   `se_diff`, `p_loo` (the effective number of parameters), `unreliable` (how
#'   many observations have a Pareto k above 0.7; if any do, see
#'   `loo::kfold()`), whether that fit `converged`, and whether it is `chosen`.
#'   `plot()` draws it.
#' @export
#' @examples
#' choices <- compare_k(InsectSprays$count, k = 1:3)
#' choices
#' plot(choices)
compare_k <- function(
  x,
  k = NULL,
  family = NULL,
  weights = NULL,
  exposure = NULL,
  observations = NULL,
  prior_pi = 1,
  prior_theta = NULL,
  prior_lambda = NULL,
  ...,
  covariance = NULL
) {
  settings <- sampler_settings(list(...), mixture_warmup, names(formals()))
  data <- mixture_data(x, family, weights, exposure, observations)
  if (!is.null(k)) {
    if (!is.numeric(k) || length(k) == 0) {
      refuse(k, "k", "whole numbers")
    }
    k <- sort(unique(vapply(
      plain_numbers(k),
      check_count,
      0L,
      max = 100,
      arg = "k"
    )))
  }
  table <- compare_fits(data, settings, mget(mixture_priors), k)
  warn_of_unconverged(stats::setNames(table$converged, table$k), "k =")
  table
}

least_elpd_gain <- function(data, options) {
  count <- ncol(data$x)
  each <- if (identical(options$covariance, "diagonal")) 2 else (count + 3) / 2
  max(
    3,
    switch(
      mixture_families[[data$family]]$kind,
      measurements = 1.5 * sqrt(count * each),
      counts = count / 2
    )
  )
}

# For fit_mixture(), which needs only the choice, and so runs shorter chains.
search_k <- function(data, settings, options) {
  if (!identical(settings$init, "random")) {
    fail("{.arg init} depends on the number of components. Give {.arg k} too.")
  }
  arguments <- list(
    chains = 2,
    iter = 600,
    warmup = 100,
    seed = settings$seed,
    cores = settings$cores,
    refresh = 0
  )
  compare_fits(data, sampler_settings(arguments, mixture_warmup), options, NULL)
}

compare_fits <- function(data, settings, options, k) {
  data <- merge_rows(data)
  margin <- least_elpd_gain(data, options)
  total <- function(values) colSums(values * data$weights)
  column <- function(name) {
    do.call(cbind, lapply(rows, function(row) row[, name]))
  }
  choice <- function() {
    which.max(total(column("elpd")) - margin * tried[seq_along(rows)])
  }
  rows <- list()
  tried <- k %||% seq_len(min(20, length(data$weights)))
  for (own in tried) {
    options$k <- own
    fit <- fit_label_free(data, settings, options)
    rows <- c(
      rows,
      list(structure(loo_by_row(fit), converged = density_has_mixed(fit)))
    )
    if (is.null(k) && own >= choice() + 2) break
  }
  error <- function(values) {
    count <- sum(data$weights)
    sqrt(total(sweep(values, 2, total(values) / count)^2) * count / (count - 1))
  }
  elpd <- column("elpd")
  gaps <- elpd - elpd[, which.max(total(elpd))]
  table <- data.frame(
    k = tried[seq_along(rows)],
    elpd = total(elpd),
    se = error(elpd),
    elpd_diff = total(gaps),
    se_diff = error(gaps),
    p_loo = total(column("fitted") - elpd),
    unreliable = total(column("unreliable")),
    converged = vapply(rows, attr, NA, "converged"),
    chosen = seq_along(rows) == choice()
  )
  structure(
    table,
    choice = tried[choice()],
    margin = margin,
    class = c("k_comparison", "data.frame")
  )
}

# For each distinct row, its log density when left out and when not.
loo_by_row <- function(fit) {
  fit <- thinned_fit(fit, max(400, 4e7 %/% nrow(fit$data$x)))
  do.call(
    rbind,
    lapply(in_batches(nrow(fit$data$x), draw_count(fit)), function(rows) {
      log_lik <- mixture_log_lik(fit, take_rows(fit$data, rows))
      weights <- importance_weights(log_lik)
      peak <- column_maxima(log_lik)
      likelihood <- exp(log_lik - rep(peak, each = nrow(log_lik)))
      uneven <- which(column_maxima(weights) > 20 / nrow(weights))
      shapes <- vapply(uneven, function(row) pareto_k(-log_lik[, row]), 0)
      cbind(
        elpd = peak + log(colSums(weights * likelihood)),
        fitted = peak + log(colMeans(likelihood)),
        unreliable = seq_along(rows) %in% uneven[shapes > 0.7]
      )
    })
  )
}

k_evidence <- function(choices) {
  if (!is.null(choices)) {
    sprintf(
      "Chose k by held-out log density. For 1 to %d, it trails the best by %s.",
      nrow(choices),
      toString(sprintf("%.1f", abs(choices$elpd_diff)))
    )
  }
}

#' @rdname compare_k
#' @export
print.k_comparison <- function(x, ...) {
  print(as.data.frame(x), ...)
  if (sum(x[["chosen"]]) == 1) {
    writeLines(sprintf(
      "The choice is k = %d, since each component must add %.1f to elpd.",
      x$k[x$chosen],
      attr(x, "margin")
    ))
  }
  invisible(x)
}

#' @rdname compare_k
#' @export
plot.k_comparison <- function(x, ...) {
  check_no_dots(...)
  check_columns(x, c("k", "elpd_diff", "se_diff"), "x")
  ggplot2::ggplot(
    x,
    ggplot2::aes(
      .data$k,
      .data$elpd_diff,
      ymin = .data$elpd_diff - 2 * .data$se_diff,
      ymax = .data$elpd_diff + 2 * .data$se_diff
    )
  ) +
    ggplot2::geom_hline(
      yintercept = 0,
      colour = "grey40",
      linetype = "dashed"
    ) +
    ggplot2::geom_pointrange(colour = safe_colours[["blue"]]) +
    ggplot2::scale_x_continuous("Components", breaks = x$k) +
    ggplot2::labs(
      y = "elpd, less the best",
      caption = "Whiskers: two standard errors.",
      subtitle = if (any(x[["chosen"]])) {
        paste("The choice is k =", x$k[x$chosen])
      }
    ) +
    figure_theme()
}
