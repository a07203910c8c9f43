# What a mixture that has converged may still have wrong.

#' @export
cautions.mixture_fit <- function(fit) {
  if (fit$options$relabel == "none") {
    return(NULL)
  }
  data <- take_rows(fit$data, spread_rows(fit, 2000))
  memberships <- mixture_rows(fit, data, "mean")
  c(
    if (
      !is.null(family_of(fit)$dispersed) &&
        is_overdispersed(fit, data, memberships)
    ) {
      sprintf(
        paste(
          "The data is too dispersed for %ss, so clusters may be spurious.",
          "Use `family = \"%s\"`."
        ),
        family_of(fit)$noun,
        family_of(fit)$dispersed
      )
    },
    spare_components(fit, memberships, data$weights)
  )
}

spare_components <- function(fit, memberships, weights) {
  overlap <- stats::cov2cor(
    crossprod(memberships * sqrt(weights)) + diag(1e-300, ncol(memberships))
  )
  twins <- which(overlap > 0.9 & upper.tri(overlap), TRUE)
  unclaimed <- function(memberships, weights) {
    which(colSums(weights * (memberships > 0.5)) == 0)
  }
  empty <- setdiff(unclaimed(memberships, weights), twins)
  # The rows that were looked at may have missed a small cluster.
  if (length(empty) > 0 && nrow(memberships) < nrow(fit$data$x)) {
    of_all <- mixture_rows(thinned_fit(fit, 20), fit$data, "mean")
    empty <- intersect(empty, unclaimed(of_all, fit$data$weights))
  }
  found <- c(
    sprintf(
      "Components %d and %d are near duplicates.",
      twins[, 1],
      twins[, 2]
    ),
    sprintf(
      "Component %d is empty: no observation is likely to be in it.",
      empty
    )
  )
  if (length(found) > 0) {
    c(utils::head(found, 4), "Use a smaller `k`, or leave it out.")
  }
}

# Either rows vary too much within their components, or one dispersed population
# explains them as well as all the components do.
is_overdispersed <- function(fit, data, memberships) {
  family <- family_of(fit)
  sizes <- family$sizes(data)
  means <- family$means(fit, mean_values(fit))
  pearson <- vapply(
    seq_len(nrow(means)),
    function(k) {
      expected <- outer(sizes, means[k, ])
      rowSums(((data$x - expected)^2 - data$x) / (expected + 0.5)) +
        (ncol(means) > 1) * (sizes > 0)
    },
    sizes
  )
  # That is near zero on average if there is no extra spread.
  excess <- rowSums(memberships * matrix(pearson, length(sizes))) /
    max(ncol(means) - 1, 1)
  rows <- sum(data$weights)
  average <- sum(data$weights * excess) / rows
  error <- sqrt(2 / rows / max(ncol(means) - 1, 1))
  if (average > max(0.2, 4 * error)) {
    return(TRUE)
  }
  single <- function(log_phi) {
    sum(data$weights * single_log_lik(data, sizes, exp(log_phi)))
  }
  best <- stats::optimize(single, c(-5, 15), maximum = TRUE)$objective
  own <- sum(
    data$weights * colMeans(mixture_log_lik(thinned_fit(fit, 100), data))
  )
  best > single(16) + 10 && best > own - 2
}

single_log_lik <- function(data, sizes, phi) {
  share <- (colSums(data$weights * data$x) + 1e-9) / sum(data$weights * sizes)
  if (ncol(data$x) == 1) {
    return(stats::dnbinom(c(data$x), phi, mu = share * sizes, log = TRUE))
  }
  rising <- function(alpha, count) {
    lgamma(alpha + count) - lgamma(alpha) - lfactorial(count)
  }
  colSums(rising(phi * share, t(data$x))) - rising(phi, sizes)
}
