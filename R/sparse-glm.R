# The list that the C model reads for any family, weights or a point mass.
glm_spec <- function(fit) {
  design <- fit$data
  weights <- row_weights(design)
  offset <- design$offset %||% (0 * weights)
  response <- list(centre = 0, unit = 1)
  has_sigma <- response_family(design)$has_sigma
  if (has_sigma) {
    design$y <- design$y - offset
    response <- response_scale(design)
    offset <- 0 * offset
  }
  y <- (design$y - response$centre) /
    response$unit /
    pmax(design$trials %||% 1, 1)
  rows <- list(y = y, weight = weights * (design$trials %||% 1))
  columns <- sampled_columns(design)
  count <- sum(columns$penalised)
  x <- columns$x[, columns$penalised, drop = FALSE]
  flat <- columns$x[, !columns$penalised, drop = FALSE]
  check_total_weight(design, sum(rows$weight), ncol(flat))
  base <- fit_flat_columns(
    design$family,
    flat,
    rows,
    offset,
    columns$flat_names
  )
  guess <- numeric(count)
  if (has_sigma) {
    guess <- check_noise_left(x, flat, rows, has_point_mass(fit))
  }
  share <- share_prior(count, has_sigma)
  spec <- list(
    model = "glm",
    family = design$family,
    x = columns$x,
    rows = rows,
    distinct = list(y = sort(unique(y)), weight = c(rowsum(rows$weight, y))),
    total_weight = sum(weights),
    offset = offset,
    prior = prior_spec(
      fit,
      response$unit,
      has_sigma && count >= length(y) - ncol(flat)
    ),
    pseudo_sigma = if (has_sigma) {
      attr(guess, "sigma")
    } else {
      pseudo_sigma(design)
    },
    prior_effects = share[1],
    prior_zeros = has_point_mass(fit) * share[2],
    layout = layout_spec(design, response$unit),
    flat_unit = response$unit / columns$flat_unit,
    centre = design$columns$centre,
    y_centre = response$centre,
    guess = c(guess, base)
  )
  if (has_small_effects(fit)) with_small_effects(spec, columns) else spec
}

# Weights that sum to 1 are common, and would leave sigma with no posterior.
check_total_weight <- function(design, total, flats) {
  if (total < flats + 2 && total < sum(design$weights > 0)) {
    fail(c(
      "The weights count observations, and add up to only {signif(total, 3)}.",
      i = "If they only say how much each row matters, divide them by their
           mean."
    ))
  }
}

# The beta prior of the share of columns with an effect. Spare columns can
# absorb noise and make sigma too small, so where there is one its tail is
# shorter.
share_prior <- function(count, has_sigma) {
  if (has_sigma) c(5, 2 * count / 3) else c(1, max(count / 20, 1))
}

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
  link <- regression_families[[family]]$link
  if (link == "identity") {
    return(unname(stats::lm.wfit(flat, rows$y, rows$weight)$coefficients))
  }
  quasi <- if (link == "logit") {
    stats::quasibinomial()
  } else {
    stats::quasipoisson()
  }
  # glm()'s own start is so near 0 or 1 under large weights that it diverges.
  pooled <- (sum(rows$weight * rows$y) + 0.5) / (sum(rows$weight) + 1)
  climb <- function(steps, start = NULL) {
    control <- list(maxit = steps, epsilon = 1e-14)
    found <- suppressWarnings(stats::glm.fit(
      flat,
      rows$y,
      rows$weight,
      start,
      mustart = if (link == "logit") (rows$y + pooled) / 2,
      offset = offset,
      family = quasi,
      control = control
    ))
    unname(found$coefficients)
  }
  # Newton's method settles in a few steps, unless it is running off to
  # infinity.
  early <- climb(12)
  drift <- abs(climb(4, replace(early, is.na(early), 0)) - early)
  runaway <- is.na(drift) | drift > 0.05 * max(drift, 2, na.rm = TRUE)
  if (any(runaway)) {
    refuse_separation(names[runaway])
  }
  early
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
