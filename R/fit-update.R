#' Fit again with some arguments changed
#'
#' A fit remembers its data and the arguments that it was given, other than
#' `init`, `cores` and `refresh`, so this works in a new R process too.
#'
#' @param object A fit.
#' @param formula For a regression, a formula such as `. ~ . - wt`.
#' @param ... Named arguments of the function that made the fit.
#' @return A new fit.
#' @importFrom stats update
#' @export
#' @examples
#' fit <- fit_sparse(mpg ~ ., mtcars)
#' coef(update(fit, . ~ . - wt, prior = prior_lasso()))
update.hmcfit <- function(object, formula = NULL, ...) {
  object <- check_fit(object)
  changes <- c(if (!is.null(formula)) list(formula = formula), list(...))
  check_names(changes, setdiff(rlang::names2(changes), ""))
  kept <- c(object$arguments, object$sampler$arguments)
  # A new length replaces the whole of the old one.
  if ("iter" %in% names(changes)) {
    kept$warmup <- NULL
  }
  refit(object, with_defaults(changes, kept))
}

with_defaults <- function(arguments, defaults) {
  c(arguments, defaults[setdiff(names(defaults), names(arguments))])
}

same_settings <- function(fit) {
  sampler_settings(
    c(fit$sampler$arguments, refresh = 0),
    fit$sampler$auto_warmup
  )
}
