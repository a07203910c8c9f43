# Measurements, and what the Gaussian family makes of them.

most_full_variables <- 100

read_measurements <- function(x, arg) {
  values <- as_numeric_matrix(x, arg, "Leave them out.")
  attributes(values) <- list(dim = dim(values), dimnames = dimnames(values))
  refuse_values(
    values,
    arg,
    "value",
    list(missing = is.na, "too large (over 1e100)" = function(v) {
      abs(v) > 1e100
    }),
    "Correct it, or remove that row."
  )
  values
}

# A centre and a unit for each variable, which one far outlier cannot move.
measurement_scales <- function(x, weights) {
  middle <- function(values) {
    rising <- order(values)
    values[rising][which(cumsum(weights[rising]) >= sum(weights) / 2)[1]]
  }
  centre <- unname(apply(x, 2, middle))
  gaps <- abs(x - rep(centre, each = nrow(x)))
  unit <- 1.4826 * unname(apply(gaps, 2, middle))
  # Where most values are the same, the others set the unit.
  unit <- ifelse(unit > 0, unit, sqrt(colSums(weights * gaps^2) / sum(weights)))
  names <- column_names(x)
  if (any(unit < 1e-100)) {
    fail(
      "{some_of(names[unit < 1e-100])} is constant, so it has no Gaussian. Leave
       it out."
    )
  }
  far <- column_maxima(gaps) > 1e6 * unit
  if (any(far)) {
    fail(c(
      "{some_of(names[far])} has a value a million times further out than
       most.",
      i = "Correct it, or take logs."
    ))
  }
  list(
    centre = centre,
    unit = unname(unit) * unexplained_sds(scale(x, centre, unit), weights)
  )
}

# The share of each variable's sd that the others leave unexplained. Clusters
# make variables correlate, so that is nearer a component's spread than the
# whole is.
unexplained_sds <- function(z, weights) {
  if (ncol(z) > most_full_variables) {
    return(1)
  }
  moments <- stats::cov.wt(pmin(pmax(z, -4), 4), weights, method = "ML")$cov
  ridge <- diag(0.001 + ncol(z) / sum(weights)^1.5, ncol(z))
  unname(1 / sqrt(diag(solve(stats::cov2cor(stats::cov2cor(moments) + ridge)))))
}

# See src/mixture/gaussian.c.
gaussian_features <- function(fit, data) {
  z <- t((t(data$x) - data$centre) / data$unit)
  count <- ncol(z)
  size <- if (identical(fit$options$covariance, "diagonal")) 1 else count
  pairs <- if (size == 1) {
    cbind(rep(seq_len(count), each = 2), c(rbind(0, seq_len(count))))
  } else {
    rbind(cbind(seq_len(count), 0), which(lower.tri(diag(count), TRUE), TRUE))
  }
  check_memory(
    40 * nrow(z) * nrow(pairs),
    "Use fewer variables, or a diagonal {.arg covariance}."
  )
  z <- cbind(1, z)
  pairs <- rbind(pairs, 0) + 1
  list(
    family = "gaussian",
    values = fill_columns(nrow(z), nrow(pairs), function(at) {
      z[, pairs[at, 1]] * z[, pairs[at, 2]]
    }),
    facts = c(size, data$centre, data$unit),
    prior = c(0.02, size + 2, if (size == 1) 0.2 else 0.7)
  )
}

# A draw from each row's Gaussian. The Cholesky factors are found side by side.
random_gaussians <- function(values, count) {
  noise <- matrix(stats::rnorm(nrow(values) * count), nrow(values))
  result <- values[, seq_len(count), drop = FALSE]
  spread <- values[, -seq_len(count), drop = FALSE]
  if (ncol(spread) == count) {
    return(result + spread * noise)
  }
  column <- function(j) (j - 1) * count + seq_len(count)
  for (j in seq_len(count)) {
    root <- spread[, column(j), drop = FALSE] / sqrt(spread[, column(j)[j]])
    result <- result + root * noise[, j]
    for (later in seq_len(count)[-seq_len(j)]) {
      spread[, column(later)] <- spread[, column(later)] - root * root[, later]
    }
  }
  result
}

# In many dimensions a search from single rows seldom finds the best mode, so it
# also starts from Ward's clusters. See `guess` in src/mixture/family.h.
ward_totals <- function(fit, data) {
  count <- min(nrow(data$x), 1000)
  if (ncol(data$x) < 4 || fit$options$k == 1 || count < fit$options$k) {
    return(NULL)
  }
  some <- take_rows(data, round(seq(1, nrow(data$x), length.out = count)))
  tree <- stats::hclust(stats::dist(t(t(some$x) / data$unit)), "ward.D2")
  values <- cbind(gaussian_features(fit, some)$values, 1)
  shares <- proportions(some$weights + 1e-9)
  t(rowsum(values * shares, stats::cutree(tree, fit$options$k)))
}
