# Where a regression's chains start, and data on which they cannot.

# The best coefficients of the unpenalised columns alone. If there are none, as
# when a column separates the outcomes, their flat prior has no posterior.
fit_flat_columns <- function(family, flat, rows, offset, names) {
  if (ncol(flat) == 0) {
    return(numeric())
  }
  seen <- rows$weight > 0
  factored <- qr(flat[seen, , drop = FALSE])
  if (factored$rank < ncol(flat)) {
    refuse_collinear(names[factored$pivot[ncol(flat)]])
  }
  if (regression_families[[family]]$link == "identity") {
    return(unname(stats::lm.wfit(flat, rows$y, rows$weight)$coefficients))
  }
  found <- maximum_likelihood(family, flat, rows, offset)
  if (any(found$runaway)) {
    refuse_separation(names[found$runaway])
  }
  found$coefficients
}

# Many rows or large counts put zero thousands of sds from the posterior, and
# the warm-up would be spent in getting there.
with_tall_start <- function(spec) {
  x <- spec$x
  is_tall <- nrow(x) >= 10 * ncol(x) && ncol(x) <= 200
  if (!is_tall || !isTRUE(spec$family %in% c("binomial", "poisson"))) {
    return(spec)
  }
  # A factor has a column for every level, which is one more than it needs.
  factored <- qr(x)
  needed <- factored$pivot[seq_len(factored$rank)]
  x <- x[, needed, drop = FALSE]
  found <- tryCatch(
    maximum_likelihood(spec$family, x, spec$rows, spec$offset),
    error = function(error) NULL
  )
  if (!is.null(found) && !any(found$runaway)) {
    spec$guess <- replace(0 * spec$guess, needed, found$coefficients)
  }
  spec
}

# Newton's method settles in a few steps, unless a coefficient is a `runaway` to
# infinity.
maximum_likelihood <- function(family, x, rows, offset) {
  is_logit <- regression_families[[family]]$link == "logit"
  # glm()'s own start is so near 0 or 1 under large weights that it diverges.
  pooled <- (sum(rows$weight * rows$y) + 0.5) / (sum(rows$weight) + 1)
  climb <- function(steps, start = NULL) {
    found <- suppressWarnings(stats::glm.fit(
      x,
      rows$y,
      rows$weight,
      start,
      mustart = if (is_logit) (rows$y + pooled) / 2,
      offset = offset,
      family = if (is_logit) stats::quasibinomial() else stats::quasipoisson(),
      control = list(maxit = steps, epsilon = 1e-14)
    ))
    unname(found$coefficients)
  }
  early <- climb(12)
  drift <- abs(climb(4, replace(early, is.na(early), 0)) - early)
  list(
    coefficients = early,
    runaway = is.na(drift) | drift > 0.05 * max(drift, 2, na.rm = TRUE)
  )
}

refuse_separation <- function(names) {
  columns <- setdiff(names, "(Intercept)")
  if (length(columns) == 0) {
    fail("The response is constant, so there is nothing to explain. Check it.")
  }
  fail(c(
    "The unpenalised {some_of(columns)} separates the outcomes: it predicts some
     of them perfectly, so its coefficient has no posterior.",
    i = "Take it out of {.arg unpenalized}, so that the prior holds it."
  ))
}

# Refuses data that leaves no noise, and returns where the penalised
# coefficients start, with sigma's start as an attribute.
check_noise_left <- function(x, flat, rows, searches) {
  seen <- rows$weight > 0
  both <- cbind(x, rows$y)[seen, , drop = FALSE] *
    sqrt(rows$weight[seen] / mean(rows$weight))
  if (ncol(flat) > 0) {
    both <- project_out(
      qr(flat[seen, , drop = FALSE] * sqrt(rows$weight[seen])),
      both
    )
  }
  reduced <- list(
    x = both[, -ncol(both), drop = FALSE],
    y = both[, ncol(both)],
    observations = nrow(both)
  )
  if (nrow(both) > ncol(both)) {
    root <- gram_root(product(t(both), t(both)))
    reduced[c("x", "y")] <- list(
      root[, -ncol(root), drop = FALSE],
      root[, ncol(root)]
    )
  }
  check_spare_rows(reduced)
  if (searches && nrow(both) < ncol(both)) {
    sparse_guess(reduced$x, reduced$y)
  } else {
    structure(numeric(ncol(x)), sigma = 1)
  }
}

# Many effects can hide one another, so that no one column stands out, and a
# chain that adds columns one at a time would take them all for noise. Tipping's
# sparse Bayesian learning weighs them all at once. A chain soon drops what it
# gets wrong.
sparse_guess <- function(x, y) {
  rows <- nrow(x)
  guess <- numeric(ncol(x))
  kept <- seq_len(ncol(x))
  variance <- mean(y^2) * rows / sum(x^2) + 0 * kept
  noise <- 0.01 * mean(y^2)
  for (step in 1:60) {
    inverse <- chol2inv(chol(
      product(x * rep(variance, each = rows), x) + diag(noise, rows)
    ))
    solved <- product(inverse, t(x))
    beta <- variance * drop(y %*% solved)
    variance <- beta^2 / (variance * colSums(solved * x) + 1e-300)
    best <- order(-variance)[seq_len(max(
      min(length(kept), 2 * rows),
      0.8 * length(kept)
    ))]
    x <- x[, best, drop = FALSE]
    kept <- kept[best]
    variance <- variance[best]
    beta <- beta[best]
  }
  best <- seq_len(min(rows %/% 3, length(kept)))
  guess[kept[best]] <- beta[best]
  left <- y - x[, best, drop = FALSE] %*% beta[best]
  structure(guess, sigma = sqrt(mean(left^2) + 1e-4))
}
