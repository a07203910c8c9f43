# Turns a design into the small, standardised problem that the C model samples.

# A matrix with as few rows as possible whose cross product is `gram`.
gram_root <- function(gram) {
  root <- suppressWarnings(chol(
    gram,
    pivot = TRUE,
    tol = 1e-13 * max(diag(gram))
  ))
  root[seq_len(attr(root, "rank")), order(attr(root, "pivot")), drop = FALSE]
}

# Dropping the emptied dimensions keeps the covariance of y well conditioned as
# sigma goes to zero.
project_out <- function(factored, rows) {
  qr.qty(factored, rows)[-seq_len(factored$rank), , drop = FALSE]
}

# Rows with the same cross product as the standardised cbind(x, y).
standard_rows <- function(design, response) {
  used <- c(design$columns$role != "constant", TRUE)
  centre <- c(design$columns$centre, response$centre)
  unit <- c(design$columns$unit, response$unit)[used]
  if (nrow(design$x) <= length(used)) {
    rows <- t(
      (t(cbind(design$x, design$y)) - centre)[used, , drop = FALSE] / unit
    )
    return(
      if (design$intercept) project_out(qr(rep(1, nrow(rows))), rows) else rows
    )
  }
  gram <- .Call(
    ffi_centred_gram,
    list(x = design$x, y = design$y, centre = centre)
  )
  gram_root(gram[used, used] / outer(unit, unit))
}

# Projects out the flat columns. In the result, `x` and `y` are what is left,
# and the flat coefficients are `base + by_beta %*% beta + sigma * by_noise %*%
# noise`.
reduce_design <- function(design) {
  response <- response_scale(design)
  rows <- unname(standard_rows(design, response))
  role <- c(design$columns$role[design$columns$role != "constant"], "y")
  flat <- design$columns[design$columns$role == "flat", ]
  rest <- rows[, role != "flat", drop = FALSE]
  # The solution for the flat columns: first by each other column, then by
  # noise.
  solution <- matrix(0, nrow(flat), ncol(rest) + nrow(flat))
  if (nrow(flat) > 0) {
    factored <- qr(rows[, role == "flat", drop = FALSE])
    if (factored$rank < nrow(flat)) {
      refuse_collinear(flat$name[factored$pivot[nrow(flat)]])
    }
    solution <- cbind(
      qr.coef(factored, rest),
      backsolve(qr.R(factored), diag(nrow(flat)))
    )
    rest <- project_out(factored, rest)
  }
  penalised <- design$columns[design$columns$role == "penalised", ]
  count <- nrow(penalised)
  solution <- solution * response$unit / flat$unit
  resize <- penalised$unit / penalised$sampled_unit
  reduced <- list(
    x = rest[, seq_len(count), drop = FALSE],
    y = rest[, count + 1],
    observations = nrow(design$x) - nrow(flat) - design$intercept,
    y_unit = response$unit,
    beta_unit = response$unit / penalised$sampled_unit,
    base = solution[, count + 1],
    by_beta = -sweep(solution[, seq_len(count), drop = FALSE], 2, resize, `*`),
    by_noise = solution[, -seq_len(count + 1), drop = FALSE]
  )
  reduced$interpolates <- check_spare_rows(reduced)
  reduced$x <- reduced$x * rep(resize, each = nrow(rest))
  if (design$intercept) add_intercept(reduced, design, response) else reduced
}

add_intercept <- function(reduced, design, response) {
  centres <- split(design$columns$centre, design$columns$role)
  lost <- function(part) -drop(as.double(centres$flat) %*% part)
  flats <- length(reduced$base)
  reduced$base <- c(
    response$centre - sum(centres$flat * reduced$base),
    reduced$base
  )
  reduced$by_beta <- rbind(
    lost(reduced$by_beta) - centres$penalised * reduced$beta_unit,
    reduced$by_beta
  )
  reduced$by_noise <- cbind(
    c(response$unit / sqrt(nrow(design$x)), numeric(flats)),
    rbind(matrix(lost(reduced$by_noise), 1, flats), reduced$by_noise)
  )
  reduced
}

# Whether the columns can fit any response at all.
check_spare_rows <- function(reduced) {
  if (reduced$observations < 2) {
    fail(c(
      "There are too few rows to estimate sigma.",
      i = "Give at least two more than the intercept and unpenalised columns."
    ))
  }
  if (nrow(reduced$x) == 0) {
    refuse_perfect_fit()
  }
  span <- qr(t(gram_root(
    product(reduced$x, reduced$x) + diag(1e-300, nrow(reduced$x))
  )))
  interpolates <- span$rank >= reduced$observations
  misfit <- sum(qr.resid(span, reduced$y)^2) / reduced$observations
  if (misfit < 1e-10 && (!interpolates || repeats_response(reduced))) {
    refuse_perfect_fit()
  }
  interpolates
}

repeats_response <- function(reduced) {
  explained <- drop(reduced$y %*% reduced$x)^2 / colSums(reduced$x^2)
  misfit <- (sum(reduced$y^2) - explained) / reduced$observations
  any(misfit < 1e-10, na.rm = TRUE)
}

refuse_collinear <- function(name) {
  fail(c(
    "The unpenalised column {.val {name}} is a combination of the others.",
    i = "Leave it out, or penalise it."
  ))
}

refuse_perfect_fit <- function(is_student = FALSE) {
  fail(c(
    "The predictors fit the response exactly, so sigma has no proper
     posterior.",
    i = "Look for the response among the predictors, and for repeated rows.",
    i = if (is_student) {
      "With Student-t errors, it is enough that two thirds of the responses are
       equal. Use another {.arg family}."
    }
  ))
}
