# Each column's scale, and its role in the model.

# `centre` and `unit` of each column of x, and whether it is `constant`.
column_scales <- function(x, intercept, names, weights = NULL) {
  moments <- .Call(ffi_column_moments, x)
  if (!is.null(weights) && all(is.finite(moments))) {
    gaps <- x - rep(moments[1, ], each = nrow(x))
    shift <- drop(proportions(weights) %*% gaps)
    squares <- drop(
      proportions(weights) %*% (gaps - rep(shift, each = nrow(x)))^2
    )
    moments <- rbind(moments[1, ] + unname(shift), sqrt(unname(squares)))
  }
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
  scales <- column_scales(
    cbind(design$y),
    design$intercept,
    "the response",
    design$weights
  )
  if (scales$constant) {
    fail("The response is constant, so there is nothing to explain. Check it.")
  }
  scales
}

# A row a column of x. `sampled_unit` is what the sampler divides it by.
describe_columns <- function(design, options) {
  name <- check_distinct(column_names(design$x), "the predictors")
  scales <- column_scales(design$x, design$intercept, name, design$weights)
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

# The columns as the prior sees them; a constant one is 0.
standard_columns <- function(design) {
  columns <- design$columns
  each <- function(values) rep(values, each = nrow(design$x))
  scale <- ifelse(columns$role == "constant", 0, 1 / columns$sampled_unit)
  unname((design$x - each(columns$centre)) * each(scale))
}

# The sampler's columns: the `penalised` ones, any intercept's, and the other
# flat ones. `flat_names` and `flat_unit` describe the last two kinds.
sampled_columns <- function(design) {
  columns <- design$columns
  standard <- standard_columns(design)
  penalised <- columns$role == "penalised"
  flat <- columns$role == "flat"
  x <- cbind(
    standard[, penalised, drop = FALSE],
    if (design$intercept) 1,
    standard[, flat, drop = FALSE]
  )
  list(
    x = x,
    penalised = seq_len(ncol(x)) <= sum(penalised),
    flat_names = c(if (design$intercept) "(Intercept)", columns$name[flat]),
    flat_unit = c(if (design$intercept) 1, columns$sampled_unit[flat])
  )
}

unpenalized_columns <- function(chosen, names, design) {
  numbers_among <- function(names) {
    is.numeric(chosen) && all(plain_numbers(chosen) %in% seq_along(names))
  }
  if (
    !is.null(design$to_contrasts) && numbers_among(design$coefficient_names)
  ) {
    chosen <- design$coefficient_names[plain_numbers(chosen)]
  }
  if (is.null(chosen) || numbers_among(names)) {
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
