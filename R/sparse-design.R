# A design is `x`, `y` and `intercept`, with what is needed to build the same
# columns from new data.

build_design <- function(given, intercept, na_action) {
  is_formula <- vapply(given, inherits, NA, "formula")
  if (sum(is_formula) == 1 && length(given) <= 2) {
    data <- if (length(given) == 2) given[[which(!is_formula)]]
    design <- formula_design(
      given[[which(is_formula)]],
      data,
      intercept,
      na_action
    )
  } else if (length(given) == 2 && !any(is_formula)) {
    design <- matrix_design(given[[1]], given[[2]], intercept, na_action)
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
  design
}

# R's own messages about formulas name the cause well.
explain_failure <- function(code, context) {
  tryCatch(code, error = function(error) {
    fail("{context}: {conditionMessage(error)}")
  })
}

formula_design <- function(formula, data, intercept, na_action) {
  context <- "The formula does not fit the data"
  frame <- explain_failure(
    context = context,
    stats::model.frame(
      formula,
      plain_columns(data),
      na.action = na_action,
      drop.unused.levels = TRUE
    )
  )
  terms <- attr(frame, "terms")
  if (!is.null(attr(terms, "offset"))) {
    fail("Offsets are not supported. Subtract the offset from the response.")
  }
  if (!intercept) {
    attr(terms, "intercept") <- 0L
  }
  levels <- stats::.getXlevels(terms, frame)
  single <- names(levels)[lengths(levels) < 2]
  if (length(single) > 0) {
    fail(
      "{some_of(single)} has fewer than two levels. Leave it out of the
       formula."
    )
  }
  y <- as_response(stats::model.response(frame))
  x <- explain_failure(stats::model.matrix(terms, frame), context)
  assign <- attr(x, "assign")
  list(
    x = x[, assign > 0, drop = FALSE],
    y = y,
    intercept = attr(terms, "intercept") == 1,
    omitted = attr(frame, "na.action"),
    terms = terms,
    levels = levels,
    contrasts = attr(x, "contrasts"),
    column_terms = attr(terms, "term.labels")[assign],
    source = if (!is.null(data)) {
      as.list(plain_columns(data))[intersect(
        all.vars(terms),
        colnames(data) %||% names(data)
      )]
    }
  )
}

as_response <- function(y) {
  if (!is_numbers(y) || NCOL(y) != 1) {
    refuse(y, "y", "one numeric response")
  }
  as.double(y)
}

as_predictors <- function(x, arg) {
  as_numeric_matrix(
    x,
    arg,
    "Leave them out, or fit with a formula, which expands factors."
  )
}

matrix_design <- function(x, y, intercept, na_action) {
  x <- as_predictors(x, "x")
  y <- as_response(y)
  if (nrow(x) != length(y)) {
    fail(c(
      "{.arg x} has {nrow(x)} row{?s}, but {.arg y} has {length(y)} value{?s}.",
      i = "{.arg x} needs a row for each value, and a column for each
           predictor."
    ))
  }
  omitted <- NULL
  if (anyNA(x) || anyNA(y)) {
    flags <- data.frame(row = ifelse(stats::complete.cases(x, y), 0, NA))
    kept <- explain_failure(
      match.fun(na_action)(flags),
      "There are missing values"
    )
    omitted <- attr(kept, "na.action")
    rows <- setdiff(seq_along(y), omitted)
    x <- x[rows, , drop = FALSE]
    y <- y[rows]
  }
  list(x = x, y = y, intercept = intercept, omitted = omitted)
}

# The design's columns for `newdata`, or for the fitted rows.
new_predictors <- function(design, newdata) {
  if (is.null(newdata)) {
    return(design$x)
  }
  x <- if (is.null(design$terms)) {
    match_predictors(design, newdata)
  } else {
    expand_predictors(design, plain_columns(newdata))
  }
  if (any(abs(x) > 1e150, na.rm = TRUE)) {
    fail("{.arg newdata} has infinite or huge values. Remove them, or use NA.")
  }
  x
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

expand_predictors <- function(design, newdata) {
  if (!is.list(newdata)) {
    refuse(newdata, "newdata", "a data frame")
  }
  terms <- stats::delete.response(design$terms)
  # Otherwise a variable of the same name in the workspace would stand in.
  check_columns(
    newdata,
    intersect(all.vars(terms), names(design$source)),
    "newdata"
  )
  explain_failure(context = "`newdata` does not match the fit", {
    frame <- stats::model.frame(
      terms,
      newdata,
      na.action = stats::na.pass,
      xlev = design$levels
    )
    stats::.checkMFClasses(attr(terms, "dataClasses"), frame)
    x <- stats::model.matrix(terms, frame, contrasts.arg = design$contrasts)
  })
  x[, attr(x, "assign") > 0, drop = FALSE]
}
