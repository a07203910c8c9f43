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
