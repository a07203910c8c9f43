# Which terms of a selection path to keep. Held-out scores are noisy, and later
# terms may make an early one needless, so each must also gain enough by itself.

# Past a loss of 1. If more than these are weak, they predict well together.
most_dropped <- 3

# `size` is the one that the held-out scores chose. The more terms there are to
# choose from, the more each must gain. A fit with a point mass has already
# weighed each term against its rivals. Any other spreads an effect over
# correlated terms, so the data itself is the better witness.
supported_terms <- function(fit, space, path, size) {
  least_gain <- log(max(length(space$terms), 10))
  if (has_point_mass(fit)) {
    least_gain <- 1.4 * least_gain
  } else {
    least_gain <- 1.9 * least_gain
    space$targets <- space$response
  }
  # A long run of terms may only be copying the whole fit's many tiny effects.
  size <- which.max(path$elpd_diff[1 + 0:size] - 0:size / 2) - 1
  order <- match(path$term[-1], space$terms)
  loss <- function(size) sum(projection_residual(space, order[0:size])^2) / 2
  left <- loss(size)
  while (size < length(order)) {
    after <- loss(size + 1)
    if (left - after <= least_gain) {
      break
    }
    size <- size + 1
    left <- after
  }
  most_loss <- max(min((loss(0) - left) / 5, 2 * least_gain), 2)
  space$terms[drop_weak_terms(space, order[0:size], least_gain, most_loss)]
}

# Backward elimination. Dropping a term updates the others' coefficients and
# their covariance, so nothing is solved again.
drop_weak_terms <- function(space, terms, least_gain, most_loss) {
  if (length(terms) == 0) {
    return(terms)
  }
  term <- space$term[space$term %in% terms]
  x <- space$x[, space$term %in% terms, drop = FALSE]
  gram <- crossprod(x)
  # The ridge is for columns that repeat others.
  covariance <- chol2inv(chol(gram + diag(1e-8 * max(gram, 1), ncol(x))))
  beta <- covariance %*% crossprod(x, space$targets[, 1])
  gain_of <- function(own) {
    at <- term == own
    sum(beta[at] * solve(covariance[at, at], beta[at])) / 2
  }
  lost <- dropped <- 0
  while (length(terms) > 0) {
    gains <- vapply(terms, gain_of, 0)
    lost <- lost + min(gains)
    dropped <- dropped + (lost > 1)
    if (min(gains) > least_gain || lost > most_loss || dropped > most_dropped) {
      break
    }
    at <- term == terms[which.min(gains)]
    shift <- covariance[, at, drop = FALSE] %*% solve(covariance[at, at])
    beta <- beta - shift %*% beta[at]
    covariance <- covariance - shift %*% covariance[at, , drop = FALSE]
    terms <- terms[-which.min(gains)]
  }
  terms
}
