#' Plot a fit
#'
#' Every fit has `"trace"` and `"density"`, which show each chain and take
#' `pars`, a character vector of parameters (at most 36 variables are drawn).
#' Each model has its own figures too, and the first of them is the default: see
#' [skill_plots], [shrinkage()] and [mixture_membership()].
#'
#' @param x A fit.
#' @param type String naming the figure.
#' @param ... The figure's own arguments, by name.
#' @return A ggplot.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(40, 30), attempts = "skip")
#' plot(fit, "trace")
#' plot(fit, "density", pars = c("sigma", "pf[1]"))
plot.hmcfit <- function(x, type = NULL, ...) {
  x <- check_fit(x)
  shared <- list(trace = plot_trace, density = plot_density)
  figure <- suppressMessages(
    draw_figure(x, type, c(figures(x), shared), list(...)),
    "hmcfit_approximate"
  )
  if (is_approximate(x)) {
    figure + ggplot2::labs(title = approximate_label)
  } else {
    figure
  }
}

draw_figure <- function(x, type, choices, arguments) {
  figure <- choices[[check_choice(
    type %||% names(choices)[1],
    names(choices),
    "type"
  )]]
  check_names(arguments, names(formals(figure))[-1])
  do.call(figure, c(list(x), arguments), quote = TRUE)
}

most_panels <- 36

# A row for each draw of each of the first few variables.
long_draws <- function(fit, pars) {
  selections <- select_pars(fit, pars %||% overview(fit)$pars, row_major = TRUE)
  sizes <- vapply(selections, function(s) length(s$index), 0)
  if (sum(sizes) > most_panels) {
    cli::cli_inform(
      "Showing the first {most_panels} of {sum(sizes)} variables."
    )
    room <- pmax(most_panels - cumsum(sizes) + sizes, 0)
    selections <- Map(narrow, selections, lapply(pmin(room, sizes), seq_len))[
      room > 0
    ]
  }
  draws <- draws_array(fit, selections)
  shape <- dim(draws)
  data.frame(
    iteration = fit$sampler$warmup +
      1 +
      (seq_len(shape[1]) - 1) * fit$sampler$thin,
    chain = gl(shape[2], shape[1], length(draws)),
    variable = gl(
      shape[3],
      shape[1] * shape[2],
      labels = labelled_names(fit, dimnames(draws)[[3]])
    ),
    value = as.vector(draws)
  )
}

plot_trace <- function(fit, pars = NULL) {
  mapping <- ggplot2::aes(.data$iteration, .data$value, colour = .data$chain)
  draws <- long_draws(fit, pars)
  columns <- floor(sqrt(nlevels(draws$variable)))
  ggplot2::ggplot(draws, mapping) +
    ggplot2::geom_line(linewidth = 0.2, alpha = 0.8) +
    ggplot2::facet_wrap("variable", ncol = columns, scales = "free_y") +
    ggplot2::labs(x = "Iteration", y = "Draw") +
    chain_style(fit)
}

plot_density <- function(fit, pars = NULL) {
  mapping <- ggplot2::aes(.data$value, colour = .data$chain)
  ggplot2::ggplot(long_draws(fit, pars), mapping) +
    ggplot2::geom_line(stat = "density") +
    ggplot2::facet_wrap("variable", scales = "free") +
    ggplot2::labs(x = "Draw", y = "Density") +
    chain_style(fit)
}

chain_style <- function(fit) {
  key <- ggplot2::guide_legend(override.aes = list(linewidth = 1, alpha = 1))
  list(
    group_colours(ncol(fit$draws), "Chain", guide = key),
    ggplot2::scale_x_continuous(n.breaks = 4),
    figure_theme()
  )
}
