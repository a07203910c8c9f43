# What the shared code asks of a model. Each generic takes a fit, which before
# sampling holds only its `data` and `options`.

# The list that the C model reads. It includes `model` (the C model's name),
# `dim`, and `shift`: unconstrained parameters less the sampler's coordinates.
model_spec <- function(fit) UseMethod("model_spec")

# A named list of the dimensions of what the C model outputs, in its order.
parameter_dims <- function(fit) UseMethod("parameter_dims")

# The same for quantities that are computed from the draws when asked for.
derived_dims <- function(fit) UseMethod("derived_dims")

#' @export
derived_dims.hmcfit <- function(fit) list()

# Elements `index` of one such quantity, with a row a draw.
derive <- function(fit, name, index) UseMethod("derive")

# From a list of every parameter to the unconstrained vector, keeping NAs.
unconstrain <- function(fit, spec, values) UseMethod("unconstrain")

# The `value` and `gradient` of the Jacobian term in the log density.
log_jacobian <- function(fit, upars) UseMethod("log_jacobian")

# A list of `title` (lines of text), `sampler` (what "auto" does) and `pars`
# (the few variables that print() and the trace plot show).
overview <- function(fit) UseMethod("overview")

# Roughly what an iteration of "auto" takes, judged from the size of the data
# and never from a clock, so that a seed decides the draws.
iteration_seconds <- function(fit) UseMethod("iteration_seconds")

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

# Calls the fitting function on the fit's data, unless `arguments` has other
# data.
refit <- function(fit, arguments) UseMethod("refit")

# Refits without the observations `held`, and gives their log likelihood.
held_out_log_lik <- function(fit, held, settings) UseMethod("held_out_log_lik")
