#' Shrinkage factors
#'
#' A term's shrinkage factor `kappa` is near 1 if the prior has removed it, and
#' near 0 if it keeps its least-squares size. The effective number of
#' coefficients is the sum of `1 - kappa`. Both readings are exact for
#' uncorrelated columns, and approximate otherwise.
#'
#' @param fit A fit from [fit_sparse()].
#' @param level Number: the probability of the intervals.
#' @return `shrinkage()` gives a data frame of `term`, `kappa` (its mean),
#'   `lower` and `upper`. Its attribute `effective` has the mean and bounds of
#'   the effective number of coefficients, and is printed with it.
#' @seealso [select_variables()]; [dkappa()] for the prior.
#'   `plot(fit, "coefficients")` and
#'   `plot(fit, "shrinkage")` draw the `n = 30` largest standardised effects.
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' shrinkage(fit)
#' plot(fit, "shrinkage")
shrinkage <- function(fit, level = 0.95) {
  fit <- check_fit(fit, "sparse_fit")
  probs <- central_probs(level)
  note_approximate(fit)
  kept <- 0
  parts <- lapply(
    in_batches(ncol(fit$data$x), draw_count(fit)),
    function(index) {
      kappa <- draws_of(fit, "kappa", index)
      kept <<- kept + length(index) - rowSums(kappa)
      describe_draws(kappa, probs)[, c("mean", percent(probs)), drop = FALSE]
    }
  )
  table <- data.frame(
    fit$data$columns$name,
    do.call(rbind, parts),
    row.names = NULL
  )
  effective <- describe_draws(cbind(kept), probs)[1, c("mean", percent(probs))]
  structure(
    rlang::set_names(table, c("term", "kappa", "lower", "upper")),
    effective = rlang::set_names(effective, c("mean", "lower", "upper")),
    class = c("sparse_shrinkage", "data.frame")
  )
}

#' @export
print.sparse_shrinkage <- function(x, digits = 3, ...) {
  print(as.data.frame(x), digits = digits, ...)
  effective <- attr(x, "effective")
  if (!is.null(effective)) {
    cat(sprintf(
      "Effective number of coefficients: %.1f [%.1f, %.1f]\n",
      effective[1],
      effective[2],
      effective[3]
    ))
  }
  invisible(x)
}

mean_kappa <- function(fit) {
  unlist(lapply(in_batches(ncol(fit$data$x), draw_count(fit)), function(index) {
    colMeans(draws_of(fit, "kappa", index))
  }))
}
