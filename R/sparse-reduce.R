# Turns a design into the small, standardised problem that the C model samples.

# `centre` and `unit` of each column of x, and whether it is `constant`.
column_scales <- function(x, intercept, names) {
  moments <- .Call(ffi_column_moments, x)
  size <- sqrt(colSums(moments^2))
  odd <- !is.finite(size) | size > 1e100 | (size > 0 & size < 1e-100)
  if (any(odd)) {
    fail(c(
      "There are missing, infinite or extreme values in {some_of(names[odd])}.",
      i = "Remove those rows, or rescale to between 1e-100 and 1e100."
    ))
  }
  unit <- if (intercept) moments[2, ] else size
  list(
    centre = moments[1, ] * intercept,
    unit = unit,
    constant = unit <= 1e-14 * size
  )
}

response_scale <- function(design) {
  scales <- column_scales(cbind(design$y), design$intercept, "the response")
  if (scales$constant) {
    fail("The response is constant, so there is nothing to explain. Check it.")
  }
  scales
}

# A row a column of x. `sampled_unit` is what the sampler divides it by.
describe_columns <- function(design, options) {
  name <- check_distinct(column_names(design$x), "the predictors")
  scales <- column_scales(design$x, design$intercept, name)
  flat <- seq_along(name) %in%
    unpenalized_columns(options$unpenalized, name, design)
  role <- ifelse(scales$constant, "constant", ifelse(flat, "flat", "penalised"))
  if (!any(role == "penalised")) {
    fail(c(
      "Every predictor is constant or unpenalised, so there is nothing to
       shrink.",
      i = "Add a predictor that varies, or use {.fn lm}."
    ))
  }
  if (any(scales$constant)) {
    cli::cli_inform(
      "Constant, so fixed at 0: {some_of(name[scales$constant])}."
    )
  }
  data.frame(
    name,
    role,
    centre = scales$centre,
    unit = scales$unit,
    sampled_unit = if (options$standardize) {
      scales$unit
    } else {
      ifelse(flat, scales$unit, 1)
    }
  )
}

unpenalized_columns <- function(chosen, names, design) {
  if (
    is.null(chosen) ||
      (is.numeric(chosen) && all(plain_numbers(chosen) %in% seq_along(names)))
  ) {
    return(plain_numbers(chosen))
  }
  if (!is.character(chosen) || anyNA(chosen)) {
    refuse(chosen, "unpenalized", "names or numbers of columns")
  }
  # A formula puts backticks around names with spaces.
  bare <- function(x) gsub("`", "", x %||% names, fixed = TRUE)
  terms <- bare(design$column_terms)
  check_names(
    rlang::set_names(unique(bare(chosen))),
    union(terms, bare(names)),
    "predictor"
  )
  which(bare(names) %in% bare(chosen) | terms %in% bare(chosen))
}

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
  if (!interpolates && misfit < 1e-10) {
    refuse_perfect_fit()
  }
  interpolates
}

product <- function(a, b) {
  .Call(ffi_product, a, b)
}

refuse_collinear <- function(name) {
  fail(c(
    "The unpenalised column {.val {name}} is a combination of the others.",
    i = "Leave it out, or penalise it."
  ))
}

refuse_perfect_fit <- function() {
  fail(c(
    "The predictors fit the response exactly, so sigma has no proper
     posterior.",
    i = "Look for the response among the predictors, and for repeated rows."
  ))
}
