#' What a fit is, and whether to trust it
#'
#' A fit does not hold one estimate of each parameter, as [lm()]'s does. It
#' holds a few thousand *draws*: sets of values that could have given the data,
#' each as common as it is plausible. Together they are the *posterior*. An
#' estimate is their mean or median, and a 95% interval holds 95% of them.
#' ```
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' fit
#' ```
#' Read a fit with [print()], [summary.hmcfit()], [extract()] and
#' [plot.hmcfit()]. It is a plain list, so [saveRDS()] and knitr's cache keep it
#' whole. If you edit its parts, the next function that reads it refuses it.
#'
#' @section Has it converged?:
#' Draws are made one after another in a *chain*, after a *warm-up* whose draws
#' are thrown away. There are four chains, from different starts. A fit has
#' *converged* if they agree and have run long enough. `print()` ends by saying
#' so, and otherwise says what to do. The fit then also warns, with a condition
#' of class `hmcfit_unconverged`. These must hold for every parameter, and for
#' the log density `lp__`:
#' * *Rhat*, which is 1 if the chains agree, is at most 1.01.
#' * The *effective sample size* (ESS, or `n_eff`) is at least 100 a chain. It
#'   is how many independent draws these are worth. Bulk ESS is for the middle
#'   of the posterior, and tail ESS for the ends of intervals.
#'
#' Hamiltonian Monte Carlo (HMC) finds each draw by following a path. A
#' *divergence* is a path that went badly wrong, which may mean that part of the
#' posterior is being missed.
#' * Under `algorithm = "nuts"`, no path may diverge. Each chain's *E-BFMI*,
#'   which measures how readily it reaches the tails, must be at least 0.2.
#'   Paths cut short by `max_treedepth` are counted, but only cost speed.
#' * The skill models move a few parameters at a time, in *blocks*, and take
#'   thousands of short paths for each draw. No block may diverge in over 2% of
#'   its own. The default model also moves all parameters at once, and for that
#'   move the limit applies to its most careful paths.
#'
#' @param x A fit.
#' @param pars Character vector of parameters to show, in place of the main few.
#' @param digits Whole number of significant digits.
#' @param ... Must be empty.
#' @return `x`, invisibly.
#' @name hmcfit_object
#' @examples
#' fit <- fit_skill(simulate_judge(40, 30), attempts = "skip")
#' print(fit, pars = c("sigma", "pf[1]"))
NULL

format_version <- 2L

# `options` are checked and complete; `arguments` are as the user gave them.
new_fit <- function(class, data, options, arguments = options) {
  structure(
    list(
      format = format_version,
      data = data,
      options = options,
      arguments = arguments
    ),
    class = c(class, "hmcfit")
  )
}

# Returns the fit in the current format.
check_fit <- function(fit, class = "hmcfit", arg = rlang::caller_arg(fit)) {
  if (!inherits(fit, class) || !is.list(fit)) {
    maker <- if (class == "hmcfit") "*" else sub("_fit", "", class)
    refuse(fit, arg, paste0("a fit from fit_", maker, "()"))
  }
  check_format(fit, arg)
  choose_vector_path()
  opened <- migrate_fit(fit)
  if (!is_sealed(opened)) {
    damaged(arg)
  }
  opened
}

check_format <- function(x, arg) {
  if (!is_number(x[["format"]])) {
    damaged(arg)
  }
  if (x$format > format_version) {
    fail(c(
      "{.arg {arg}} was saved by a later hmcfit, in format {x$format}.",
      i = "Upgrade hmcfit to open it."
    ))
  }
}

damaged <- function(arg) {
  fail(c(
    "{.arg {arg}} is damaged: its parts no longer fit together.",
    i = "Make it again, and leave its parts unedited."
  ))
}

draw_count <- function(fit) {
  prod(dim(fit$draws)[1:2])
}
