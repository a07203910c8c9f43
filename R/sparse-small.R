# The small effects of a wide Gaussian fit. See src/regression/glm-small.h.

has_small_effects <- function(fit) {
  design <- fit$data
  has_point_mass(fit) &&
    design$family == "gaussian" &&
    is.null(design$weights) &&
    nrow(design$x) <= 2 * ncol(design$x)
}

# The turn of the rows under which the small effects leave them independent.
small_effects_basis <- function(columns) {
  x <- columns$x
  penalised <- columns$penalised
  rows <- nrow(x)
  sd <- ifelse(penalised, sqrt(rows / sum(x[, penalised]^2)), 1 / sqrt(rows))
  scaled <- x * rep(sd, each = rows)
  turned <- eigen(product(scaled, scaled), symmetric = TRUE)
  # The flat columns' part of an eigenvalue is no sign of a factor.
  flat <- crossprod(scaled[, !penalised, drop = FALSE], turned$vectors)
  own <- turned$values - colSums(flat^2)
  sorted <- order(-own)
  c(
    list(
      sd = sd,
      vectors = turned$vectors[, sorted, drop = FALSE],
      spread = pmax(turned$values[sorted], 0)
    ),
    common_factors(own[sorted], dim(x))
  )
}

# By the Marchenko-Pastur law, independent columns give eigenvalues with a
# median near 1 - ratio / 3 times their mean, and none much over `edge`.
common_factors <- function(spread, size) {
  ratio <- min(size) / max(size)
  usual <- max(stats::median(spread[seq_len(min(size))]), 1e-3)
  edge <- usual / (1 - ratio / 3) * (1 + sqrt(ratio))^2
  excess <- pmax(spread - 1.1 * edge, 0)
  # New rows miss about usual / spread of the effect along a factor.
  missed <- (usual * excess / spread^2)[excess > 0]
  list(factor_spread = excess, unseen_sd = sqrt(1.5 * sum(missed) / size[1]))
}

with_small_effects <- function(spec, columns) {
  basis <- small_effects_basis(columns)
  spec$family <- "small_effects"
  spec$small_sd <- basis$sd
  spec$unseen_sd <- basis$unseen_sd
  spec$x <- product(t(basis$vectors), t(spec$x))
  spec$rows$y <- drop(spec$rows$y %*% basis$vectors)
  spec$rows[c("spread", "factor_spread")] <- basis[c("spread", "factor_spread")]
  spec
}

# Columns `x` whose coefficients, of sd psi, stand for effects along factors.
# Each row helped to define those. As a new row it would lack the part `missed`
# of its x (Nystrom's formula), and gain `unseen` times psi^2 in variance.
factor_effects <- function(columns) {
  basis <- small_effects_basis(columns)
  is_factor <- basis$factor_spread > 0
  sizes <- sqrt(basis$factor_spread[is_factor]) / basis$sd[1]
  x <- basis$vectors[, is_factor, drop = FALSE] *
    rep(sizes, each = nrow(columns$x))
  # Each row's squared distance from the factors, and from the other rows' span.
  from_factors <- drop(basis$vectors^2 %*% (basis$spread * !is_factor))
  from_others <- 1 / drop(basis$vectors^2 %*% (1 / pmax(basis$spread, 1e-8)))
  list(
    x = x,
    missed = x * from_factors %o% (1 / basis$spread[is_factor]),
    unseen = from_others * (basis$unseen_sd / basis$sd[1])^2
  )
}
