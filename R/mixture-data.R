# A list of `family`, `x` (a row an observation; one column for Poissons),
# `weights` and `exposure`.
mixture_data <- function(x, family, weights, exposure, observations) {
  counts <- as_counts(x, "x")
  family <- family %||% if (ncol(counts) == 1) "poisson" else "multinomial"
  if (check_choice(family, c("multinomial", "poisson")) == "multinomial") {
    counts <- orient_counts(counts, observations)
    if (ncol(counts) < 2) {
      fail(
        "A multinomial needs two or more categories. Give {.arg x} a column for
         each."
      )
    }
    if (!is.null(exposure)) {
      fail("{.arg exposure} is only for Poissons. Leave it out.")
    }
  } else if (min(dim(counts)) > 1) {
    fail("Poissons need one count an observation. Give {.arg x} as a vector.")
  } else if (ncol(counts) > 1) {
    counts <- t(counts)
  }
  if (family == "poisson" && is.table(x)) {
    fail(c(
      "{.arg x} is a table, which may hold counts or their frequencies.",
      i = "Give the counts as a vector, and any frequencies as {.arg weights}."
    ))
  }
  list(
    family = family,
    x = counts,
    weights = as_weights(weights, nrow(counts)),
    exposure = if (family == "poisson") as_exposure(exposure, nrow(counts))
  )
}

as_counts <- function(x, arg) {
  counts <- as_numeric_matrix(x, arg, "Leave them out.")
  if (length(counts) == 0) {
    fail("{.arg {arg}} is empty. Give it some counts.")
  }
  faults <- list(
    missing = is.na,
    negative = function(v) v < 0,
    "too large (over 1e12)" = function(v) v > 1e12,
    fractional = function(v) v != floor(v)
  )
  for (fault in names(faults)) {
    first <- which(faults[[fault]](counts))[1]
    if (is.na(first)) {
      next
    }
    at <- arrayInd(first, dim(counts))
    fail(c(
      "{.arg {arg}} has a count that is {fault}: {counts[first]} in row {at[1]},
       column {at[2]}.",
      i = "Counts are whole numbers from 0 up. Correct it, or remove that row."
    ))
  }
  attributes(counts) <- list(dim = dim(counts), dimnames = dimnames(counts))
  counts
}

orient_counts <- function(counts, observations) {
  if (is.null(observations)) {
    level <- function(totals) {
      length(totals) > 1 && all(totals == totals[1] & totals > 0)
    }
    by_column <- nrow(counts) > 1 && level(colSums(counts))
    if (by_column && level(rowSums(counts))) {
      fail(c(
        "Both the rows and the columns of {.arg x} have equal totals.",
        i = "Say which are the observations: {.code observations = \"rows\"} or
             {.code \"columns\"}."
      ))
    }
    if (by_column) {
      cli::cli_inform(c(
        "Reading each of the {ncol(counts)} columns as an observation, since
         their totals are equal.",
        i = "Set {.arg observations} to choose."
      ))
    }
    observations <- if (by_column) "columns" else "rows"
  }
  if (check_choice(observations, c("rows", "columns")) == "rows") {
    counts
  } else {
    t(counts)
  }
}

as_weights <- function(weights, count) {
  if (is.null(weights)) {
    return(rep(1, count))
  }
  values <- as.vector(as_counts(weights, "weights"))
  if (length(values) != count || sum(values) == 0) {
    refuse(weights, "weights", paste(count, "frequencies, not all zero"))
  }
  values
}

as_exposure <- function(exposure, count) {
  value <- plain_numbers(exposure %||% 1)
  fits <- is.numeric(value) && length(value) %in% c(1, count)
  if (!fits || !isTRUE(all(value >= 1e-50 & value <= 1e50))) {
    refuse(exposure, "exposure", paste("1 or", count, "positive numbers"))
  }
  rep_len(as.double(value), count)
}

# New observations, with the fit's categories in its order.
new_counts <- function(data, newdata, exposure) {
  if (is.null(newdata)) {
    if (!is.null(exposure)) {
      fail("{.arg exposure} needs {.arg newdata} too.")
    }
    return(data)
  }
  if (data$family == "poisson") {
    if (is.null(exposure) && any(data$exposure != 1)) {
      fail(
        "The fit has exposures, so {.arg newdata} needs {.arg exposure} too."
      )
    }
    return(mixture_data(newdata, "poisson", NULL, exposure, NULL))
  }
  new_categories(data, newdata, exposure)
}

new_categories <- function(data, newdata, exposure) {
  if (is.numeric(newdata) && length(dim(newdata)) < 2) {
    newdata <- t(plain_numbers(newdata))
  }
  names <- colnames(data$x)
  if (!is.null(names) && !anyDuplicated(names) && !is.null(colnames(newdata))) {
    newdata <- columns_by_name(newdata, names)
  }
  width <- ncol(data$x)
  if (!width %in% dim(newdata)) {
    refuse(newdata, "newdata", paste("counts in", width, "categories"))
  }
  observations <- if (ncol(newdata) != width) {
    "columns"
  } else if (nrow(newdata) != width) {
    "rows"
  }
  mixture_data(newdata, "multinomial", NULL, exposure, observations)
}

take_rows <- function(data, rows) {
  data$x <- data$x[rows, , drop = FALSE]
  data$weights <- data$weights[rows]
  data$exposure <- data$exposure[rows]
  data
}

# Identical observations become one, with their total weight. Those of weight 1
# come first, since the sampler has a faster way with them.
merge_rows <- function(data) {
  values <- cbind(data$x, data$exposure)
  sorting <- do.call(
    order,
    lapply(seq_len(ncol(values)), function(j) values[, j])
  )
  same <- seq_along(sorting)[-1]
  for (j in seq_len(ncol(values))) {
    same <- same[values[sorting[same], j] == values[sorting[same - 1], j]]
  }
  starts <- replace(rep(TRUE, length(sorting)), same, FALSE)
  weights <- as.vector(rowsum(
    data$weights[sorting],
    cumsum(starts),
    reorder = FALSE
  ))
  kept <- c(which(weights == 1), which(weights > 1))
  merged <- take_rows(data, sorting[starts][kept])
  merged$weights <- weights[kept]
  merged
}
