# From a formula and its data to a design, and the same columns for new rows.

formula_design <- function(formula, data, request) {
  context <- "The formula does not fit the data"
  data <- plain_columns(data)
  parts <- split_dot(check_supported(formula), data)
  everything <- explain_failure(
    stats::model.frame(
      parts$formula,
      data[parts$kept] %||% data,
      na.action = stats::na.pass
    ),
    context
  )
  terms <- attr(everything, "terms")
  if (!request$intercept) {
    attr(terms, "intercept") <- 0L
  }
  rows <- nrow(everything)
  given <- list(
    weights = row_values(request$weights, data, rows, "weights"),
    offset = row_values(request$offset, data, rows, "offset")
  )
  known <- without_missing(
    list(
      x = cbind(
        seq_len(rows) + ifelse(stats::complete.cases(everything), 0, NA),
        plain_matrix(data, parts$plain)
      ),
      y = stats::model.response(everything),
      weights = given$weights,
      offset = sum_of(stats::model.offset(everything), given$offset)
    ),
    request$na_action,
    row.names(everything)
  )
  frame <- droplevels(everything[known$x[, 1], , drop = FALSE])
  levels <- check_levels(stats::.getXlevels(terms, frame))
  coded <- explain_failure(
    code_columns(terms, frame, request$unpenalized),
    context
  )
  offset_call <- column_expression(request$offset, data)
  given["offset"] <- list(offset_call %||% given$offset)
  design <- c(
    with_plain_columns(coded, known$x[, -1, drop = FALSE]),
    known[intersect(c("y", "weights", "offset", "omitted"), names(known))],
    list(
      intercept = attr(terms, "intercept") == 1,
      terms = terms,
      levels = levels,
      plain = parts$plain,
      given = Filter(Negate(is.null), given),
      needs_offset = is.numeric(given$offset),
      source = if (!is.null(data)) {
        used <- c(all.vars(terms), parts$plain, all.vars(offset_call))
        as.list(data)[intersect(used, names(data))]
      }
    )
  )
  check_rebuilds(terms, everything, design$source)
  design
}

check_supported <- function(formula) {
  if (length(formula) != 3) {
    fail("The formula needs a response on its left.")
  }
  pending <- list(formula[[3]])
  while (length(pending) > 0) {
    term <- pending[[1]]
    head <- if (is.call(term)) deparse(term[[1]])[1] else ""
    if (head %in% c("|", "||", "s", "te", "t2", "strata", "Error")) {
      fail(c(
        "The term {.code {deparse1(term)}} is not supported: there are no
         group-level or smooth terms.",
        i = "Enter a group as a factor, whose levels are shrunk, and a curve
             with {.fn poly} or {.fn splines::ns}."
      ))
    }
    joins <- head %in% c("+", "-", "*", ":", "/", "^", "(", "%in%")
    pending <- c(pending[-1], if (joins) as.list(term)[-1])
  }
  formula
}

# R's terms() takes time and memory that grow with the square of the number of
# terms. So where `.` is one of the terms added up, the many plain numeric
# columns that nothing else names are set aside, and follow the others.
split_dot <- function(formula, data) {
  first <- formula[[3]]
  dots <- sum(all.names(first) == ".")
  if (any(!is.list(data), length(data) <= 500, dots != 1, !adds_dot(first))) {
    return(list(formula = formula, kept = if (!is.null(data)) TRUE))
  }
  is_plain <- vapply(
    data,
    function(x) is.numeric(x) && !is.object(x) && is.null(dim(x)),
    NA
  )
  is_plain <- is_plain &
    !check_distinct(names(data), "the columns") %in% all.vars(formula)
  # One is left in, so that `.` has something to stand for.
  is_plain[which(is_plain)[1]] <- FALSE
  list(formula = formula, kept = !is_plain, plain = names(data)[is_plain])
}

adds_dot <- function(term) {
  identical(term, quote(.)) ||
    rlang::is_call(term, c("+", "-"), n = 2) &&
      (adds_dot(term[[2]]) || rlang::is_call(term, "+") && adds_dot(term[[3]]))
}

plain_matrix <- function(data, names) {
  if (length(names) > 0) {
    x <- as_predictors(list2DF(as.list(data)[names]), "newdata")
    `colnames<-`(
      x,
      ifelse(make.names(names) == names, names, paste0("`", names, "`"))
    )
  }
}

with_plain_columns <- function(coded, plain) {
  if (ncol(plain) == 0) {
    return(coded)
  }
  coded$x <- cbind(coded$x, plain)
  coded$column_terms <- c(coded$column_terms, colnames(plain))
  if (!is.null(coded$to_contrasts)) {
    coded$coefficient_names <- c(coded$coefficient_names, colnames(plain))
    coded$coefficient_terms <- c(coded$coefficient_terms, colnames(plain))
    coded$coefficient_units <- c(
      coded$coefficient_units,
      .Call(ffi_column_moments, plain)[2, ]
    )
  }
  coded
}

whole_formula <- function(design) {
  formula <- stats::formula(design$terms)
  if (length(design$plain) == 0) {
    return(formula)
  }
  # The fit's columns include the few that other terms use or leave out.
  others <- setdiff(
    names(design$source),
    c(design$plain, all.vars(formula[[2]]), attr(design$terms, "term.labels"))
  )
  dot <- Reduce(
    function(sum, name) call("-", sum, as.name(name)),
    others,
    quote(.)
  )
  formula[[3]] <- call("+", dot, formula[[3]])
  formula
}

# An argument's expression, if it reads the data's columns and nothing else.
column_expression <- function(quosure, data) {
  expression <- rlang::quo_get_expr(quosure)
  names <- if (is.language(expression)) all.vars(expression)
  if (length(names) > 0 && all(names %in% names(data))) expression
}

check_levels <- function(levels) {
  single <- names(levels)[lengths(levels) < 2]
  if (length(single) > 0) {
    fail(
      "{some_of(single)} has fewer than two levels. Leave it out of the
       formula."
    )
  }
  levels
}

# A term such as scale(poly(x, 2)) or I(x - mean(x)) depends on the other rows,
# and R keeps no record of how. It shows by coming out differently on fewer
# rows.
check_rebuilds <- function(terms, frame, source) {
  calls <- as.list(attr(terms, "predvars"))[-1]
  rows <- nrow(frame)
  rebuilds <- function(at, some) {
    own <- lapply(
      source[intersect(all.vars(calls[[at]]), names(source))],
      take,
      some
    )
    again <- tryCatch(
      suppressWarnings(eval(calls[[at]], own, environment(terms))),
      error = function(error) NULL
    )
    # A variable from outside the data cannot be cut down, so nothing is shown.
    NROW(again) == rows ||
      isTRUE(all.equal(plain(again), plain(take(frame[[at]], some))))
  }
  take <- function(x, some) {
    if (is.null(dim(x))) x[some] else x[some, , drop = FALSE]
  }
  plain <- function(x) {
    if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  }
  for (at in setdiff(which(vapply(calls, is.call, NA)), 1)) {
    parts <- list(-1, -rows, seq_len(rows) > rows / 2)
    if (rows > 3 && !all(vapply(parts, rebuilds, NA, at = at))) {
      fail(c(
        "The term {.code {names(frame)[at]}} depends on the other rows, so it
         cannot be rebuilt for new ones.",
        i = "Work it out as a column of the data first."
      ))
    }
  }
}

expand_predictors <- function(design, newdata) {
  if (!is.list(newdata)) {
    refuse(newdata, "newdata", "a data frame")
  }
  terms <- stats::delete.response(design$terms)
  offset_call <- if (is.language(design$given$offset)) design$given$offset
  # Otherwise a variable of the same name in the workspace would stand in.
  used <- c(all.vars(terms), design$plain, all.vars(offset_call))
  check_columns(newdata, intersect(used, names(design$source)), "newdata")
  explain_failure(context = "`newdata` does not match the fit", {
    frame <- stats::model.frame(
      terms,
      newdata,
      na.action = stats::na.pass,
      xlev = design$levels
    )
    stats::.checkMFClasses(attr(terms, "dataClasses"), frame)
    x <- stats::model.matrix(terms, frame, contrasts.arg = design$contrasts)
    offset <- eval(offset_call, newdata, environment(terms))
  })
  if (!is.null(offset_call) && length(offset) != nrow(x)) {
    refuse(offset, "offset", "a number for each row of `newdata`")
  }
  list(
    x = cbind(
      x[, attr(x, "assign") > 0, drop = FALSE],
      plain_matrix(newdata, design$plain)
    ),
    offset = sum_of(stats::model.offset(frame), offset)
  )
}
