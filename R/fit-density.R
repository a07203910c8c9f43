#' The log density and the unconstrained scale
#'
#' These are for checking a model, or for running a sampler of your own on it.
#' As in rstan, they work on one *unconstrained* vector, whose entries may be
#' any numbers. It holds the parameters in order: scales as logs and
#' probabilities as logits. The help of each `fit_*()` function gives any
#' further detail. Densities drop constants.
#'
#' @param object A fit. Any other object goes to the function of the same name
#'   that this one masks.
#' @param upars Numeric vector of length `get_num_upars(object)`.
#' @param pars Named list with a value for every sampled parameter.
#' @param adjust_transform Logical: include the Jacobian of the transform?
#' @param gradient Logical: attach the gradient as an attribute?
#' @param ... Must be empty.
#' @return `log_prob()` gives a number, and `grad_log_prob()` a vector with the
#'   attribute `log_prob`. `constrain_pars()` gives a named list, and
#'   `unconstrain_pars()` the vector that it came from.
#' @export
#' @examples
#' fit <- fit_skill(simulate_judge(40, 30), attempts = "skip")
#' upars <- rep(0.1, get_num_upars(fit))
#' log_prob(fit, upars)
#' head(grad_log_prob(fit, upars))
#' all.equal(unconstrain_pars(fit, constrain_pars(fit, upars)), upars)
log_prob <- function(object, ...) UseMethod("log_prob")

#' @rdname log_prob
#' @export
grad_log_prob <- function(object, ...) UseMethod("grad_log_prob")

#' @rdname log_prob
#' @export
get_num_upars <- function(object, ...) UseMethod("get_num_upars")

#' @rdname log_prob
#' @export
constrain_pars <- function(object, ...) UseMethod("constrain_pars")

#' @rdname log_prob
#' @export
unconstrain_pars <- function(object, ...) UseMethod("unconstrain_pars")

#' @rdname log_prob
#' @export
log_prob.hmcfit <- function(
  object,
  upars,
  adjust_transform = TRUE,
  gradient = FALSE,
  ...
) {
  slope <- grad_log_prob.hmcfit(object, upars, adjust_transform, ...)
  structure(
    attr(slope, "log_prob"),
    gradient = if (check_flag(gradient)) as.vector(slope)
  )
}

#' @rdname log_prob
#' @export
grad_log_prob.hmcfit <- function(object, upars, adjust_transform = TRUE, ...) {
  check_no_dots(...)
  object <- check_fit(object)
  upars <- check_upars(object, upars)
  options <- list(jacobian = check_flag(adjust_transform))
  density <- .Call(ffi_log_density, model_spec(object), upars, options)
  if (!is.finite(density$value)) {
    density <- list(value = -Inf, gradient = NA_real_ * upars)
  }
  structure(as.vector(density$gradient), log_prob = density$value)
}

#' @rdname log_prob
#' @export
get_num_upars.hmcfit <- function(object, ...) {
  object <- check_fit(object)
  check_no_dots(...)
  as.double(nrow(object$sampler$starts))
}

#' @rdname log_prob
#' @export
constrain_pars.hmcfit <- function(object, upars, ...) {
  check_no_dots(...)
  object <- check_fit(object)
  upars <- check_upars(object, upars)
  outputs <- .Call(ffi_constrain, model_spec(object), upars)
  object$dropped <- NULL
  object$draws <- array(c(outputs, NA), c(1, 1, length(outputs) + 1))
  dims <- utils::head(all_dims(object), -1)
  Map(
    function(name, dim) {
      value <- as.vector(draws_of(object, name))
      if (length(dim) > 0) array(value, dim) else value
    },
    names(dims),
    dims
  )
}

#' @rdname log_prob
#' @export
unconstrain_pars.hmcfit <- function(object, pars, ...) {
  object <- check_fit(object)
  check_no_dots(...)
  if (!is.list(pars)) {
    refuse(pars, "pars", "a named list")
  }
  absent <- setdiff(names(object$dims), names(pars))
  if (length(absent) > 0) {
    fail("{.arg pars} needs a value for {some_of(absent, Inf)} too.")
  }
  to_unconstrained(object, model_spec(object), pars, "pars")
}

check_upars <- function(fit, upars) {
  count <- nrow(fit$sampler$starts)
  upars <- plain_numbers(upars)
  if (!is.numeric(upars) || length(upars) != count || !all(is.finite(upars))) {
    refuse(upars, "upars", counted(count, "finite number"))
  }
  as.double(upars)
}
