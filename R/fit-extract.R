#' Get the draws
#'
#' The chance of any statement is the share of [draws][hmcfit_object] in which
#' it holds. These functions give the draws, in rstan's shapes.
#' Draws keep their order, chain after chain, so row
#' `t` is the same draw in every result. Warm-up draws are not kept.
#'
#' Some quantities, such as a mixture's memberships, are derived from the others
#' when asked for. Without `pars` they are
#' included, except that one over 1 GB is left out with a message.
#'
#' @param object,x A fit. Any other object goes to the `extract()` that this one
#'   masks.
#' @param pars Character vector of parameters (`"pf"`) or their elements
#'   (`"pf[3]"`), or a regression's terms (`"wt"`); by default all.
#' @param permuted Logical: `TRUE` for a list, `FALSE` for an array.
#' @param inc_warmup Logical; must be `FALSE`.
#' @param include Logical: `FALSE` gives everything but `pars`.
#' @param row.names,optional Unused.
#' @param ... For `as.array()` and `as.matrix()`: `include`.
#' @return `extract()` gives a named list of arrays with draws first, and `lp__`
#'   last. `as.array()` and `extract(permuted = FALSE)` give an array of
#'   iterations by chains by parameters. `as.matrix()` and `as.data.frame()`
#'   stack its chains, and `dimnames()` and `names()` give its names.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(40, 30), attempts = "skip")
#' draws <- extract(fit, c("pf", "sigma"))
#' mean(draws$pf[, 1] > draws$pf[, 2])
#' dim(as.array(fit))
extract <- function(object, ...) {
  if (missing(object)) {
    return(masked("extract")(...))
  }
  UseMethod("extract")
}

#' @rdname extract
#' @export
extract.hmcfit <- function(
  object,
  pars = NULL,
  permuted = TRUE,
  inc_warmup = FALSE,
  include = TRUE,
  ...
) {
  object <- check_fit(object)
  check_no_dots(...)
  if (check_flag(inc_warmup)) {
    fail(c(
      "Warm-up draws are not kept.",
      i = "To see chains from their start, fit with {.code warmup = 0}."
    ))
  }
  selections <- select_pars(object, pars, include)
  if (!check_flag(permuted)) {
    return(draws_array(object, selections))
  }
  names(selections) <- vapply(selections, `[[`, "", "label")
  lapply(selections, function(selection) {
    draws <- selection_draws(object, selection)
    own_dim <- if (selection$label == selection$name) selection$dim
    dim(draws) <- c(nrow(draws), own_dim)
    dimnames(draws) <- c(
      list(iterations = NULL),
      vector("list", length(own_dim))
    )
    draws
  })
}

draws_array <- function(fit, selections) {
  names <- selected_names(selections)
  if (identical(names, dimnames(fit$draws)[[3]])) {
    return(fit$draws)
  }
  stored <- lapply(selections, `[[`, "columns")
  if (any(vapply(stored, is.null, NA))) {
    check_elements_fit(fit, length(names))
    draws <- unfilled_array(draw_count(fit), length(names))
    done <- 0
    for (selection in selections) {
      draws[, done + seq_along(selection$index)] <- selection_draws(
        fit,
        selection
      )
      done <- done + length(selection$index)
    }
  } else {
    draws <- take_draws(fit$draws, unlist(stored))
  }
  dim(draws) <- c(dim(fit$draws)[1:2], length(names))
  dimnames(draws) <- draws_dimnames(ncol(draws), names)
  draws
}

#' @rdname extract
#' @export
as.array.hmcfit <- function(x, pars = NULL, ...) {
  extract.hmcfit(x, pars, permuted = FALSE, ...)
}

#' @rdname extract
#' @export
as.matrix.hmcfit <- function(x, pars = NULL, ...) {
  draws <- as.array(x, pars, ...)
  names <- dimnames(draws)[c("iterations", "parameters")]
  dim(draws) <- c(draw_count(x), dim(draws)[3])
  dimnames(draws) <- names
  draws
}

#' @rdname extract
#' @export
as.data.frame.hmcfit <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  pars = NULL,
  include = TRUE,
  ...
) {
  x <- check_fit(x)
  list2DF(draws_list(x, select_pars(x, pars, include)), draw_count(x))
}

#' @rdname extract
#' @export
dimnames.hmcfit <- function(x) {
  x <- migrate_fit(x)
  if (is_sealed(x)) draws_dimnames(ncol(x$draws), names(x))
}

#' @rdname extract
#' @export
names.hmcfit <- function(x) {
  x <- migrate_fit(x)
  if (is_sealed(x)) selected_names(select_pars(x)) else names(unclass(x))
}

# names() is rstan's, so these two must look at the list itself.

#' @importFrom utils str .DollarNames
#' @export
str.hmcfit <- function(object, ...) {
  utils::str(unclass(object), ...)
}

#' @export
.DollarNames.hmcfit <- function(x, pattern = "") {
  grep(pattern, names(unclass(x)), value = TRUE)
}
