# The search behind selection_path(). Projection is least squares on the fit's
# linear predictor, with each row weighted by its information.

projection_path <- function(fit, size, finds_equivalents) {
  reference <- reference_fits(fit)
  space <- projection_space(fit, reference)
  most <- min(length(space$terms), max(nrow(space$x) %/% 2, 1), size)
  steps <- min(most, size %||% 16)
  repeat {
    path <- search_path(fit, reference, space, steps)
    good <- which(path$elpd_diff > -pmax(path$se_diff, 2))[1]
    if (!is.na(good) || steps == most) {
      break
    }
    steps <- min(3 * steps, most)
  }
  if (is.na(good)) {
    # No size matches the whole fit, so the best of them is the mark.
    good <- which(path$elpd_diff >= max(path$elpd_diff - path$se_diff))[1]
  }
  path$selected <- path$term %in% supported_terms(fit, space, path, good - 1)
  if (finds_equivalents) {
    path$equivalents <- ""
    path$equivalents[path$selected] <- equivalent_terms(
      space,
      path$term[path$selected]
    )
  }
  path[path$size <= (size %||% max(path$size[path$selected] + 5, 10)), ]
}

# The mean linear predictor less any offset, from all rows (`whole`) and, in the
# columns of `without`, with each of the rows `held` left out.
reference_fits <- function(fit) {
  design <- fit$data
  means <- sampled_means(fit)
  whole <- means$alpha + drop(design$x %*% means$beta)
  if (can_integrate(fit) && length(whole) <= 500) {
    spec <- held_out_spec(fit, 300)
    weights <- t(importance_weights(error_log_lik(held_out_errors(spec))))
    without <- .Call(ffi_held_out_fits, spec, weights) + spec$centre
    return(list(whole = whole, held = seq_along(whole), without = without))
  }
  held <- which(row_weights(design) > 0)
  if (length(held) > 500) {
    held <- held[round(seq(1, length(held), length.out = 300))]
  }
  weights <- t(importance_weights(regression_log_lik(
    fit,
    take_design_rows(design, held)
  )))
  names <- sampled_names(design)
  beta <- product(weights, t(draws_of(fit, names[[2]])))
  alpha <- if (design$intercept) c(weights %*% draws_of(fit, names[[1]])) else 0
  without <- product(design$x, beta) + rep(alpha, each = length(whole))
  list(whole = whole, held = held, without = without)
}

row_log_density <- function(design, prediction, dispersion) {
  row_weights(design) *
    response_family(design)$log_density(
      design$y,
      prediction + (design$offset %||% 0),
      dispersion,
      design$trials
    )
}

# The penalised columns `x`, the `targets` and the working `response`, weighted
# and with the unpenalised columns projected out, and the `dispersion` at which
# predictions are scored.
projection_space <- function(fit, reference) {
  design <- fit$data
  family <- response_family(design)
  dispersion <- lapply(dispersion_draws(fit), stats::median)
  if (design$family == "gaussian") {
    held_out <- reference$without[cbind(
      reference$held,
      seq_along(reference$held)
    )]
    errors <- (design$y - (design$offset %||% 0))[reference$held] - held_out
    dispersion$sigma <- sqrt(stats::weighted.mean(
      errors^2,
      row_weights(design)[reference$held]
    ))
  }
  information <- family$information(
    reference$whole + (design$offset %||% 0),
    dispersion
  )
  weights <- row_weights(design) * (design$trials %||% 1) * information
  root <- sqrt(pmax(weights, 1e-8 * mean(weights)))
  density <- function(change) {
    row_log_density(design, reference$whole + change / root, dispersion)
  }
  score <- (density(1e-4) - density(-1e-4)) / 2e-4
  role <- design$columns$role
  x <- standard_columns(design) * root
  flat <- qr.Q(qr(cbind(
    if (design$intercept) root,
    x[, role == "flat", drop = FALSE]
  )))
  rest <- function(x) x - flat %*% crossprod(flat, x)
  terms <- column_terms(design)[role == "penalised"]
  list(
    x = rest(x[, role == "penalised", drop = FALSE]),
    targets = rest(cbind(reference$whole, reference$without) * root),
    response = rest(reference$whole * root + score),
    terms = unique(terms),
    term = match(terms, unique(terms)),
    root = root,
    dispersion = dispersion
  )
}

# The whole fit's target, less its projection on some terms.
projection_residual <- function(space, terms, of = space$targets[, 1]) {
  qr.resid(qr(space$x[, space$term %in% terms, drop = FALSE]), of)
}

search_path <- function(fit, reference, space, steps) {
  design <- fit$data
  held <- reference$held
  found <- .Call(
    ffi_search_forward,
    list(
      x = space$x,
      targets = space$targets,
      term = space$term - 1L,
      terms = length(space$terms),
      row = c(0L, held - 1L),
      steps = steps
    )
  )
  order <- found$order[, 1]
  # Each row's log density at a prediction less `residuals`, less that at it.
  loss <- function(rows, prediction, residuals) {
    own <- take_design_rows(design[names(design) != "x"], rows)
    moved <- prediction - residuals / space$root[rows]
    row_log_density(own, moved, space$dispersion) -
      row_log_density(own, prediction, space$dispersion)
  }
  gaps <- loss(
    held,
    reference$without[cbind(held, seq_along(held))],
    t(found$residuals[, -1, drop = FALSE])
  )
  total <- colSums(gaps)
  rows <- which(row_weights(design) > 0)
  if (length(held) < length(rows)) {
    # The rows that were left out show how much the others' own fits flatter
    # them.
    residuals <- vapply(
      0:steps,
      function(size) projection_residual(space, order[seq_len(size)]),
      reference$whole
    )
    own <- loss(rows, reference$whole[rows], residuals[rows, , drop = FALSE])
    total <- colSums(own) +
      length(rows) * colMeans(gaps - own[match(held, rows), , drop = FALSE])
    gaps <- own
  }
  data.frame(
    size = 0:steps,
    term = c(NA, space$terms[order]),
    elpd_diff = total,
    se_diff = sqrt(nrow(gaps)) * apply(gaps, 2, stats::sd),
    stability = c(
      NA,
      vapply(
        seq_len(steps),
        function(size) {
          sum(found$order[seq_len(size), -1] == order[size]) / length(held)
        },
        0
      )
    )
  )
}

# For each selected term, the others that in its place lose under 2 in log
# density and keep most of what it adds. Each column is scored on its own.
equivalent_terms <- function(space, selected) {
  selected <- match(selected, space$terms)
  vapply(
    selected,
    function(own) {
      basis <- qr(space$x[,
        space$term %in% setdiff(selected, own),
        drop = FALSE
      ])
      basis <- qr.Q(basis)[, seq_len(basis$rank), drop = FALSE]
      target <- space$targets[, 1] -
        basis %*% crossprod(basis, space$targets[, 1])
      squares <- colSums(space$x^2)
      left <- squares - colSums(crossprod(basis, space$x)^2)
      gain <- c(rowsum(
        ifelse(
          left > 1e-8 * squares,
          c(crossprod(space$x, target))^2 / left,
          0
        ),
        space$term
      ))
      near <- gain > max(gain[own] - 4, 0.6 * gain[own]) &
        !seq_along(gain) %in% selected
      toString(utils::head(space$terms[near][order(-gain[near])], 10))
    },
    ""
  )
}
