#' The prior of the shrinkage factor
#'
#' With uncorrelated columns, a coefficient is on average `1 - kappa` times its
#' least-squares estimate, where `kappa = 1 / (1 + a * lambda^2)` and
#' `a = n * tau^2 / sigma^2`. A prior that piles `kappa` near 0 and 1 leaves
#' signals alone and removes noise.
#'
#' @param kappa Numeric vector. The density is 0 outside the open interval from
#'   0 to 1.
#' @param prior A [prior][prior_horseshoe] with no slab. Its global scale plays
#'   no part, since `a` is given.
#' @param a Positive number; for the plot, a numeric vector of them.
#' @param n Whole number of draws, up to 100 million.
#' @param priors List of priors.
#' @return `dkappa()` gives densities, `rkappa()` draws, and
#'   `plot_shrinkage_prior()` a ggplot with a panel for each prior.
#' @export
#' @examples
#' all.equal(dkappa(0.3), dbeta(0.3, 0.5, 0.5))
#' mean(rkappa(1000, prior_lasso(), a = 10))
#' plot_shrinkage_prior()
dkappa <- function(kappa, prior = prior_horseshoe(), a = 1) {
  check_kappa_prior(prior)
  a <- check_number(a, 1e-100, 1e100)
  if (!is.numeric(kappa)) {
    refuse(kappa, "kappa", "numbers")
  }
  kappa <- plain_numbers(kappa)
  density <- 0 * kappa
  for (batch in in_batches(length(kappa), 32)) {
    density[batch] <- kappa_density(kappa[batch], prior, a)
  }
  density
}

kappa_density <- function(kappa, prior, a) {
  inside <- which(kappa > 0 & kappa < 1)
  within <- kappa[inside]
  prior$lambda <- sqrt(1 - within) / sqrt(a) / sqrt(within)
  density <- ifelse(is.na(kappa), NA_real_, 0)
  density[inside] <- exp(.Call(ffi_local_prior, prior)) /
    (2 * within * (1 - within))
  density
}

#' @rdname dkappa
#' @export
rkappa <- function(n, prior = prior_horseshoe(), a = 1) {
  check_kappa_prior(prior)
  a <- check_number(a, 1e-100, 1e100)
  lambda <- prior_families[[prior$family]]$draw(
    check_count(n, 0, 1e8),
    prior$df
  )
  1 / (1 + a * lambda^2)
}

check_kappa_prior <- function(prior) {
  if (isTRUE(check_prior(prior)$point_mass)) {
    fail("A point mass has no density. Leave out {.arg point_mass}.")
  }
  if (is.finite(check_prior(prior)$slab_scale)) {
    fail(c(
      "With a slab, the prior of kappa depends on sigma as well as on
       {.arg a}.",
      i = "Leave out {.arg slab_scale}, or see a fit's {.fn shrinkage}."
    ))
  }
}

#' @rdname dkappa
#' @export
plot_shrinkage_prior <- function(
  priors = list(prior_lasso(), prior_student_t(), prior_horseshoe()),
  a = c(0.1, 1, 10)
) {
  if (inherits(priors, "sparse_prior")) {
    priors <- list(priors)
  }
  if (!is.list(priors) || !length(priors)) {
    refuse(priors, "priors", "a list of priors")
  }
  if (!is.numeric(a) || !length(a) %in% 1:20) {
    refuse(a, "a", "up to 20 numbers")
  }
  a <- unique(plain_numbers(a))
  grid <- stats::plogis(seq(-7, 7, length.out = 301))
  curves <- expand.grid(kappa = grid, a = a, prior = seq_along(priors))
  curves$density <- unlist(lapply(priors, function(prior) {
    lapply(a, dkappa, kappa = grid, prior = prior)
  }))
  curves$prior <- factor(curves$prior, labels = vapply(priors, format, ""))
  ggplot2::ggplot(
    curves,
    ggplot2::aes(.data$kappa, .data$density, colour = factor(.data$a))
  ) +
    ggplot2::geom_line(linewidth = 0.7) +
    ggplot2::facet_wrap("prior") +
    ggplot2::coord_cartesian(ylim = c(0, 5)) +
    kappa_axis() +
    group_colours(length(a), quote(a == n * tau^2 / sigma^2)) +
    ggplot2::labs(y = "Density") +
    figure_theme()
}

kappa_axis <- function() {
  ggplot2::scale_x_continuous(
    "Shrinkage factor (0: untouched, 1: removed)",
    breaks = c(0, 0.5, 1)
  )
}
