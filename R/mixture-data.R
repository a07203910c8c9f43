# A list of `family`, `x` (a row an observation) and `weights`, with counts'
# `exposure`, answers' `levels`, or measurements' `centre` and `unit`.
mixture_data <- function(x, family, weights, exposure, observations) {
  chosen <- is.null(family)
  family <- check_choice(
    family %||% usual_family(x),
    names(mixture_families),
    "family"
  )
  kind <- mixture_families[[family]]$kind
  if (!is.null(exposure) && kind != "count") {
    fail("{.arg exposure} is only for one count an observation. Leave it out.")
  }
  if (
    !is.null(observations) &&
      kind %in% c("answers", "measurements") &&
      check_choice(observations, c("rows", "columns")) == "columns"
  ) {
    x <- t(x)
  }
  data <- switch(
    kind,
    count = read_count(x, exposure),
    counts = list(x = read_categories(x, observations)),
    answers = read_answers(x, "x"),
    measurements = list(x = read_measurements(x, "x"))
  )
  data$weights <- as_weights(weights, nrow(data$x))
  c(
    list(family = family),
    data,
    if (kind == "measurements") measurement_scales(data$x, data$weights),
    if (chosen) list(is_chosen = TRUE)
  )
}

usual_family <- function(x) {
  columns <- if (is.data.frame(x)) {
    as.list(plain_columns(x))
  } else {
    list(if (isS4(x)) as_numeric_matrix(x, "x") else plain_numbers(x))
  }
  is_binary <- function(own) {
    NCOL(x) > 1 && is.numeric(own) && all(own %in% c(0, 1, NA))
  }
  is_answer <- vapply(
    columns,
    function(own) {
      any(is.factor(own), is.logical(own), is.character(own), is_binary(own))
    },
    NA
  )
  if (all(is_answer)) {
    return("categorical")
  }
  values <- as_numeric_matrix(
    x,
    "x",
    "Leave them out, or make every column a factor."
  )
  if (any(values < 0 | values != floor(values), na.rm = TRUE)) {
    "gaussian"
  } else if (ncol(values) == 1) {
    "negative_binomial"
  } else {
    "dirichlet_multinomial"
  }
}

read_count <- function(x, exposure) {
  counts <- as_counts(x, "x")
  if (min(dim(counts)) > 1) {
    fail(
      "This family needs one count an observation. Give {.arg x} as a vector."
    )
  }
  if (is.table(x)) {
    fail(c(
      "{.arg x} is a table, which may hold counts or their frequencies.",
      i = "Give the counts as a vector, and any frequencies as {.arg weights}."
    ))
  }
  list(
    x = if (ncol(counts) > 1) t(counts) else counts,
    exposure = as_exposure(exposure, length(counts))
  )
}

read_categories <- function(x, observations) {
  counts <- orient_counts(as_counts(x, "x"), observations)
  if (ncol(counts) < 2) {
    fail(
      "A multinomial needs two or more categories. Give {.arg x} a column for
       each."
    )
  }
  counts
}

# `faults` is a named list of tests, each of which `noun` must not meet.
refuse_values <- function(values, arg, noun, faults, remedy) {
  if (length(values) == 0) {
    fail("{.arg {arg}} is empty. Give it some {noun}s.")
  }
  for (fault in names(faults)) {
    first <- which(faults[[fault]](values))[1]
    if (is.na(first)) {
      next
    }
    at <- arrayInd(first, dim(values))
    fail(c(
      "{.arg {arg}} has a {noun} that is {fault}: {values[first]} in row
       {at[1]}, column {at[2]}.",
      i = remedy
    ))
  }
}

as_counts <- function(x, arg) {
  counts <- as_numeric_matrix(x, arg, "Leave them out.")
  faults <- list(
    missing = is.na,
    negative = function(v) v < 0,
    "too large (over 1e12)" = function(v) v > 1e12,
    fractional = function(v) v != floor(v)
  )
  refuse_values(
    counts,
    arg,
    "count",
    faults,
    "Counts are whole numbers from 0 up. Correct it, or remove that row."
  )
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
  if (!is.numeric(value) || !length(value) %in% c(1, count)) {
    refuse(exposure, "exposure", paste("1 or", count, "positive numbers"))
  }
  bad <- which(is.na(value) | value < 1e-50 | value > 1e50)[1]
  if (!is.na(bad)) {
    fail(c(
      "{.arg exposure} must be positive numbers, from 1e-50 to 1e50, but row
       {bad} has {value[bad]}.",
      i = "Correct it, or remove that row."
    ))
  }
  rep_len(as.double(value), count)
}

# New observations, with the fit's columns in its order.
new_observations <- function(data, newdata, exposure) {
  kind <- mixture_families[[data$family]]$kind
  if (!is.null(exposure) && any(is.null(newdata), kind != "count")) {
    fail(
      "{.arg exposure} needs {.arg newdata} too, and one count an observation."
    )
  }
  if (is.null(newdata)) {
    return(data)
  }
  if (is.null(exposure) && any(data$exposure != 1)) {
    fail("The fit has exposures, so {.arg newdata} needs {.arg exposure} too.")
  }
  if (kind != "count") {
    newdata <- like_columns(data, newdata, kind == "counts")
  }
  own <- switch(
    kind,
    count = read_count(newdata, exposure),
    counts = list(
      x = read_categories(
        newdata,
        if (ncol(newdata) != ncol(data$x)) {
          "columns"
        } else if (nrow(newdata) != ncol(data$x)) {
          "rows"
        }
      )
    ),
    answers = read_answers(newdata, "newdata", data$levels),
    measurements = list(x = read_measurements(newdata, "newdata"))
  )
  data[c(names(own), "weights")] <- c(own, list(rep(1, nrow(own$x))))
  data
}

like_columns <- function(data, newdata, may_turn) {
  width <- ncol(data$x)
  if (is.atomic(newdata) && length(dim(newdata)) < 2) {
    values <- if (is.factor(newdata)) {
      as.character(newdata)
    } else {
      plain_numbers(newdata)
    }
    newdata <- if (width > 1) t(values) else matrix(values)
  }
  names <- colnames(data$x)
  if (!is.null(names) && !anyDuplicated(names) && !is.null(colnames(newdata))) {
    newdata <- columns_by_name(newdata, names)
  }
  if (
    !width %in% dim(newdata)[c(may_turn, TRUE)] || length(dim(newdata)) != 2
  ) {
    refuse(newdata, "newdata", paste("a table with", counted(width, "column")))
  }
  newdata
}

# At most `most` rows, evenly spaced.
spread_rows <- function(fit, most) {
  round(seq(1, nrow(fit$data$x), length.out = min(nrow(fit$data$x), most)))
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
  values[is.na(values)] <- 0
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
  kept <- utils::tail(order(weights), sum(weights > 0))
  merged <- take_rows(data, sorting[starts][kept])
  merged$weights <- weights[kept]
  merged
}
