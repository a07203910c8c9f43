#' Choose the terms that matter
#'
#' `select_variables()` gives the fewest terms that predict about as well as the
#' whole fit. `selection_path()` shows how it chose, and which other terms would
#' do as well.
#'
#' The method is *projection* (Piironen, Paasiniemi and Vehtari 2020). Terms are
#' added one at a time, each the one that best reproduces the whole fit's
#' predictions. That search is repeated with each row left out (or 300 of them,
#' if there are over 500), to see how well each size predicts a row that it has
#' not seen. The score is *elpd*: the log of the probability given to the
#' left-out rows. The chosen size is the smallest whose elpd is within one
#' standard error, or within 2, of the whole fit's. A smaller size is taken if
#' it loses less than 1/2 for each term that it saves.
#'
#' That score is noisy, so each term must also earn its place. Its *gain* is how
#' much it adds to the log likelihood. With `p` terms to choose from (or 10, if
#' there are fewer), it needs a gain of `1.9 log(p)`. If the prior has a point
#' mass, the whole fit's predictions stand for the data, and it needs
#' `1.4 log(p)`. Further terms that have that gain are added. Those that lack it
#' are dropped, the weakest first. Since many weak terms may predict well
#' together, only three more go once a gain of 1 is lost, and the loss stays
#' under twice the needed gain and a fifth of the total. An early term may end
#' up not selected, when later ones do its job.
#' A factor enters whole, and unpenalised terms are always in.
#'
#' @param fit A fit from [fit_sparse()].
#' @param method String: `"projection"`; or `"interval"` for the terms with a
#'   coefficient whose interval excludes 0; or `"kappa"` for those with a mean
#'   [shrinkage factor][shrinkage()] under 1/2.
#' @param level Number: the probability of the intervals. Giving it chooses
#'   `"interval"`.
#' @param size Whole number: the most terms to add. By default the search goes
#'   on until it is past the chosen size.
#' @param x A result of `selection_path()`.
#' @param ... Must be empty.
#' @return `select_variables()` gives the names of terms, in the formula's
#'   order.
#'
#'   `selection_path()` gives a data frame with a row a size, from 0: the `term`
#'   that enters, `elpd_diff` (held-out log density, less the whole fit's) and
#'   its `se_diff`, `stability` (the share of the left-out searches that had the
#'   term by then), whether it is `selected`, and for those that are, the terms
#'   that are `equivalents`: they could take its place with little loss.
#'   `plot()` draws it.
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' select_variables(fit)
#' path <- selection_path(fit)
#' path
#' plot(path)
select_variables <- function(fit, method = NULL, level = NULL) {
  fit <- check_fit(fit, "sparse_fit")
  method <- method %||% if (is.null(level)) "projection" else "interval"
  check_choice(method, c("projection", "interval", "kappa"))
  if (!is.null(level) && method != "interval") {
    fail("{.arg level} is only for {.code method = \"interval\"}.")
  }
  note_approximate(fit)
  terms <- column_terms(fit$data)
  chosen <- if (method == "projection") {
    path <- projection_path(fit, NULL, FALSE)
    terms %in% path$term[path$selected] | fit$data$columns$role == "flat"
  } else if (method == "kappa") {
    mean_kappa(fit) < 0.5
  } else {
    probs <- central_probs(level %||% 0.95, "level")
    bounds <- interval_summaries(fit, "beta", probs)
    terms <- fit$data$coefficient_terms %||% terms
    bounds[, 5] > 0 | bounds[, 6] < 0
  }
  unique(terms[chosen])
}

#' @rdname select_variables
#' @export
selection_path <- function(fit, size = NULL) {
  fit <- check_fit(fit, "sparse_fit")
  note_approximate(fit)
  path <- projection_path(fit, if (!is.null(size)) check_count(size), TRUE)
  structure(path, class = c("selection_path", "data.frame"))
}

column_terms <- function(design) {
  design$column_terms %||% design$columns$name
}

#' @rdname select_variables
#' @export
plot.selection_path <- function(x, ...) {
  check_no_dots(...)
  check_columns(x, c("size", "term", "elpd_diff", "se_diff", "selected"), "x")
  x$row <- rev(seq_len(nrow(x)))
  names <- ifelse(is.na(x$term), "No term", paste("+", x$term))
  ggplot2::ggplot(
    x,
    ggplot2::aes(
      .data$elpd_diff,
      .data$row,
      xmin = .data$elpd_diff - .data$se_diff,
      xmax = .data$elpd_diff + .data$se_diff,
      colour = factor(
        .data$selected,
        c(TRUE, FALSE),
        c("Selected", "Not selected")
      )
    )
  ) +
    ggplot2::geom_vline(
      xintercept = 0,
      colour = "grey40",
      linetype = "dashed"
    ) +
    ggplot2::geom_pointrange(size = 0.3) +
    ggplot2::scale_colour_manual(
      NULL,
      values = c(safe_colours[["blue"]], "grey55"),
      drop = FALSE
    ) +
    named_rows(names) +
    ggplot2::labs(
      x = "Held-out log density, less the whole fit's",
      caption = "Terms in order of entry. Whiskers: one standard error."
    )
}
