# A design is `x`, `y`, `family` and `intercept`, any `trials`, `weights` and
# `offset`, and what is needed to build the same columns from new data.

# `request` has the rest of what fit_sparse() was given that shapes the design.
build_design <- function(given, request) {
  is_formula <- vapply(given, inherits, NA, "formula")
  if (sum(is_formula) == 1 && length(given) <= 2) {
    data <- if (length(given) == 2) given[[which(!is_formula)]]
    design <- formula_design(given[[which(is_formula)]], data, request)
  } else if (length(given) == 2 && !any(is_formula)) {
    design <- matrix_design(given[[1]], given[[2]], request)
  } else {
    fail("Give a formula and its data, or {.arg x} and {.arg y}.")
  }
  if (length(design$omitted) > 0) {
    cli::cli_inform(
      "Left out {counted(length(design$omitted), 'row')} with missing values."
    )
  }
  if (min(dim(design$x)) == 0) {
    fail(c(
      "There is nothing to fit: {nrow(design$x)} row{?s} and {ncol(design$x)}
       predictor{?s}.",
      i = "Give at least one predictor, and rows with no missing value."
    ))
  }
  check_weights(design$weights)
  check_offset(design$offset, rownames(design$x))
  c(design[names(design) != "y"], as_response(design$y, request$family))
}

check_weights <- function(weights) {
  if (any(weights < 0) || identical(sum(weights %||% 1), 0)) {
    fail("{.arg weights} must be 0 or more, and not all 0.")
  }
}

check_offset <- function(offset, names) {
  bad <- which(abs(offset %||% 0) > 1e100)[1]
  if (!is.na(bad)) {
    fail(c(
      "The offset of row {names[bad] %||% bad} is {offset[bad]}.",
      i = "Leave out rows with no exposure, whose log is infinite."
    ))
  }
}

# R's own messages about formulas name the cause well.
explain_failure <- function(code, context) {
  tryCatch(code, error = function(error) {
    fail("{context}: {conditionMessage(error)}")
  })
}

# `weights` or `offset`, which as in lm() may name columns of the data.
row_values <- function(quosure, data, rows, arg) {
  values <- explain_failure(
    plain_numbers(rlang::eval_tidy(quosure, if (is.list(data)) data)),
    paste0("`", arg, "` cannot be worked out")
  )
  if (is.null(values)) {
    return(NULL)
  }
  if (
    !is.numeric(values) ||
      length(values) != rows ||
      any(abs(values) > 1e100, na.rm = TRUE)
  ) {
    refuse(values, arg, paste("a finite number for each of the", rows, "rows"))
  }
  as.double(values)
}

take_design_rows <- function(design, rows) {
  for (part in intersect(
    c("x", "y", "trials", "weights", "offset"),
    names(design)
  )) {
    own <- design[[part]]
    design[part] <- list(
      if (is.matrix(own)) own[rows, , drop = FALSE] else own[rows]
    )
  }
  design
}

without_missing <- function(design, na_action, names = NULL) {
  parts <- Filter(length, design[c("x", "y", "weights", "offset")])
  if (!any(vapply(parts, anyNA, NA))) {
    return(design)
  }
  complete <- do.call(stats::complete.cases, unname(parts))
  flags <- data.frame(row = ifelse(complete, 0, NA), row.names = names)
  kept <- explain_failure(
    match.fun(na_action)(flags),
    "There are missing values"
  )
  if (anyNA(kept)) {
    fail("There are missing values. Use {.code na.action = na.omit}.")
  }
  design$omitted <- attr(kept, "na.action")
  take_design_rows(design, complete)
}

as_predictors <- function(x, arg) {
  as_numeric_matrix(
    x,
    arg,
    "Leave them out, or fit with a formula, which expands factors."
  )
}

matrix_design <- function(x, y, request) {
  x <- as_predictors(x, "x")
  y <- plain_numbers(y)
  if (!is.atomic(y) || length(dim(y)) > 2) {
    refuse(y, "y", "one numeric response")
  }
  if (nrow(x) != NROW(y)) {
    fail(c(
      "{.arg x} has {nrow(x)} row{?s}, but {.arg y} has {NROW(y)} value{?s}.",
      i = "{.arg x} needs a row for each value, and a column for each
           predictor."
    ))
  }
  design <- list(
    x = x,
    y = y,
    weights = row_values(request$weights, NULL, nrow(x), "weights"),
    offset = row_values(request$offset, NULL, nrow(x), "offset"),
    intercept = request$intercept
  )
  design$needs_offset <- !is.null(design$offset)
  without_missing(design, request$na_action)
}

# The design's `x` and `offset` for `newdata`, or for the fitted rows.
new_rows <- function(design, newdata, offset = NULL) {
  if (is.null(newdata)) {
    if (!is.null(offset)) {
      fail("{.arg offset} needs {.arg newdata} too.")
    }
    return(design)
  }
  rows <- if (is.null(design$terms)) {
    list(x = match_predictors(design, newdata))
  } else {
    expand_predictors(design, plain_columns(newdata))
  }
  if (isTRUE(design$needs_offset) != !is.null(offset)) {
    fail(
      if (is.null(offset)) {
        "The fit has an offset that {.arg newdata} lacks. Give it in
         {.arg offset}."
      } else {
        "The fit takes any offset from {.arg newdata}. Leave out {.arg offset}."
      }
    )
  }
  rows$offset <- sum_of(
    rows$offset,
    row_values(offset, NULL, nrow(rows$x), "offset")
  )
  if (any(abs(c(rows$x, rows$offset)) > 1e150, na.rm = TRUE)) {
    fail("{.arg newdata} has infinite or huge values. Remove them, or use NA.")
  }
  rows
}

sum_of <- function(...) {
  Reduce(`+`, Filter(Negate(is.null), list(...)))
}

match_predictors <- function(design, newdata) {
  if (is.numeric(newdata) && is.null(dim(newdata)) && ncol(design$x) > 1) {
    newdata <- t(plain_numbers(newdata))
  }
  wanted <- colnames(design$x)
  if (!is.null(wanted) && !is.null(colnames(newdata))) {
    newdata <- columns_by_name(newdata, design$columns$name)
  }
  x <- as_predictors(newdata, "newdata")
  if (ncol(x) != ncol(design$x)) {
    fail(
      "{.arg newdata} has {ncol(x)} column{?s}; it needs the fit's
       {ncol(design$x)}."
    )
  }
  x
}
