#' Choose the number of components
#'
#' Fits each `k` and estimates how well it predicts a left-out observation, by
#' the loo package's importance sampling. Prefer the smallest `k` whose
#' `elpd_diff` is within about two `se_diff` of zero.
#'
#' @param x Counts, as for [fit_mixture()]; for `plot()`, a result of
#'   `compare_k()`.
#' @param k Vector of whole numbers.
#' @inheritParams fit_mixture
#' @return A data frame with a row for each `k`: `elpd` (the expected log
#'   predictive density) and its `se`, the `elpd_diff` from the best and its
#'   `se_diff`, `p_loo` (the effective number of parameters) and `unreliable`
#'   (how many observations have a Pareto k above 0.7; if any do, see
#'   `loo::kfold()`). `plot()` draws it.
#' @export
#' @examplesIf requireNamespace("loo", quietly = TRUE)
#' choices <- compare_k(InsectSprays$count, k = 1:3)
#' choices
#' plot(choices)
compare_k <- function(
  x,
  k = 1:6,
  family = NULL,
  weights = NULL,
  exposure = NULL,
  observations = NULL,
  prior_pi = 1,
  prior_theta = 1,
  prior_lambda = NULL,
  ...
) {
  rlang::check_installed("loo", "to compare numbers of components.")
  settings <- sampler_settings(list(...), mixture_warmup, names(formals()))
  data <- merge_rows(mixture_data(x, family, weights, exposure, observations))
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
  priors <- list(
    prior_pi = prior_pi,
    prior_theta = prior_theta,
    prior_lambda = prior_lambda
  )
  rows <- lapply(k, function(own) {
    fit <- fit_label_free(data, settings, c(list(k = own), priors))
    structure(loo_by_row(fit), converged = density_has_mixed(fit))
  })
  column <- function(name) {
    do.call(cbind, lapply(rows, function(row) row[, name]))
  }
  total <- function(values) colSums(values * data$weights)
  error <- function(values) {
    count <- sum(data$weights)
    sqrt(total(sweep(values, 2, total(values) / count)^2) * count / (count - 1))
  }
  elpd <- column("elpd_loo")
  gaps <- elpd - elpd[, which.max(total(elpd))]
  table <- data.frame(
    k,
    elpd = total(elpd),
    se = error(elpd),
    elpd_diff = total(gaps),
    se_diff = error(gaps),
    p_loo = total(column("p_loo")),
    unreliable = total(column("influence_pareto_k") > 0.7),
    converged = vapply(rows, attr, NA, "converged")
  )
  warn_of_unconverged(stats::setNames(table$converged, k), "k =")
  structure(table, class = c("k_comparison", "data.frame"))
}

# loo's pointwise table for each distinct row. Its warnings become `unreliable`.
loo_by_row <- function(fit) {
  do.call(
    rbind,
    lapply(in_batches(nrow(fit$data$x), draw_count(fit)), function(rows) {
      log_lik <- mixture_log_lik(fit, take_rows(fit$data, rows))
      suppressWarnings(psis_loo(fit, log_lik))$pointwise
    })
  )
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
      y = "Predictive fit, less the best (elpd)",
      caption = "Whiskers: two standard errors."
    ) +
    figure_theme()
}
