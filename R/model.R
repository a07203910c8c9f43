# What the shared code asks of a model. Each generic takes a fit, which before
# sampling holds only its `data` and `options`.

# The list that the C model reads; its `model` names that. The C model gives the
# fit its `dims`, the dimensions of each parameter.
model_spec <- function(fit) UseMethod("model_spec")

# The dimensions of quantities that are computed from the draws when asked for.
derived_dims <- function(fit) UseMethod("derived_dims")

#' @export
derived_dims.hmcfit <- function(fit) list()

# Names for the elements of some parameters, in a list.
variable_labels <- function(fit) UseMethod("variable_labels")

#' @export
variable_labels.hmcfit <- function(fit) list()

# The variables' names in a table for people to read.
table_names <- function(fit, names) UseMethod("table_names")

#' @export
table_names.hmcfit <- function(fit, names) labelled_names(fit, names)

# What tidy() and posterior_interval() show unasked.
reported_parameters <- function(fit) UseMethod("reported_parameters")

#' @export
reported_parameters.hmcfit <- function(fit) names(fit$dims)

# Elements `index` of one such quantity, with a row a draw.
derive <- function(fit, name, index) UseMethod("derive")

# A list of `title` (lines of text), `sampler` (what "auto" does) and `pars`
# (the few variables that print() and the trace plot show).
overview <- function(fit) UseMethod("overview")

# Whether continuing the chains could bring the fit to converge.
gains_from_longer_run <- function(fit) UseMethod("gains_from_longer_run")

#' @export
gains_from_longer_run.hmcfit <- function(fit) {
  !has_mixed(fit) && !needs_more_draws(fit)
}

# Lines on faults of the model, as against its sampling, for the verdict.
cautions <- function(fit) UseMethod("cautions")

#' @export
cautions.hmcfit <- function(fit) NULL

# Whether `pars` may leave out some parameters' draws.
can_drop <- function(fit) UseMethod("can_drop")

#' @export
can_drop.hmcfit <- function(fit) TRUE

# The model's own figures, as a named list of functions; the first is plot()'s.
figures <- function(fit) UseMethod("figures")

# The values that the model explains: a vector, or a matrix with a row for each.
observed <- function(fit) UseMethod("observed")

# Each observation's log likelihood, with a row a draw.
pointwise_log_lik <- function(fit, newdata, ...) UseMethod("pointwise_log_lik")

# Draws first, and then shaped as observed() is: a new response in each of
# `draws` if `random`, and otherwise its expectation.
predictive_draws <- function(fit, newdata, draws, random, ...) {
  UseMethod("predictive_draws")
}

# A list of `replicates` of each observation, and the `log_lik` whose reciprocal
# weights them into predictions from the other observations. A row is a draw.
leave_one_out_draws <- function(fit) UseMethod("leave_one_out_draws")

# Calls the fitting function on the fit's data, unless `arguments` has other
# data.
refit <- function(fit, arguments) UseMethod("refit")

# Refits without the observations `held`, and gives a list of their `log_lik`
# and whether that fit `converged`.
held_out_log_lik <- function(fit, held, settings) UseMethod("held_out_log_lik")
