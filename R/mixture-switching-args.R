#' @rdname relabel_mixture
#' @export
label_switching_args <- function(fit) {
  fit <- check_fit(fit, "mixture_fit")
  k <- fit$options$k
  draws <- draw_count(fit)
  data <- each_observation(fit, NULL, NULL, draws * k)
  responsibilities <- mixture_rows(fit, data, "responsibilities")
  rows <- nrow(data$x)
  z <- fill_columns(draws, rows, function(batch) {
    max.col(
      matrix(
        responsibilities[, outer(batch, rows * (seq_len(k) - 1), `+`)],
        ncol = k
      ),
      "first"
    )
  })
  dim(responsibilities) <- c(dim(z), k)
  mcmc <- array(fit$draws, c(draws, k, slice_count(fit)))
  pivot <- pivot_draw(fit)
  list(
    z = z,
    K = k,
    mcmc = mcmc,
    p = responsibilities,
    zpivot = z[pivot, ],
    prapivot = matrix(mcmc[pivot, , ], k),
    constraint = 1,
    data = if (is_univariate(fit)) c(data$x) else data$x
  )
}
