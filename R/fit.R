#' The fit object
#'
#' A fit is a plain list with no external pointer, so [saveRDS()] and knitr's
#' cache keep it whole. Read it through its functions: [print()],
#' [summary.hmcfit()], [extract()], [plot.hmcfit()] and [log_prob()].
#'
#' Editing a fit's parts is refused by the next function that reads it.
#'
#' `print()` ends with a verdict. A fit has converged if all of these hold:
#' * Over every sampled parameter and `lp__`, Rhat (how much the chains differ)
#'   is at most 1.01, and the bulk and tail effective sample sizes (ESS) are at
#'   least 100 a chain.
#' * Under NUTS, no transition diverged and each chain's E-BFMI is at least 0.2.
#'   Transitions that reached `max_treedepth` are counted in the verdict, but
#'   only cost speed.
#' * Under HMC by blocks, which takes thousands of trajectories an iteration and
#'   retries with finer ones, no block diverged in over 2% of its own.
#'
#' A fit that has not converged also warns, with a condition of class
#' `hmcfit_unconverged`.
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
