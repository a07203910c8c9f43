#' Mixtures of multinomials or Poissons
#'
#' Fits `k` components with weights `pi`, and by default undoes label switching.
#'
#' ```
#' x[n, ] ~ sum over k of pi[k] * multinomial(theta[k, ])
#' x[n]   ~ sum over k of pi[k] * Poisson(lambda[k] * exposure[n])
#' ```
#' `u[n, k]` is component `k`'s share of observation `n`'s probability. Each
#' chain starts from its own search for the main mode. If chains still end in
#' different modes, the fit says so.
#'
#' The unconstrained vector of [log_prob()] has each component's `theta` (or log
#' `lambda`) and then `pi`, with each entry as its log over the sum of the later
#' ones.
#'
#' @param x Counts, up to 1e12: a matrix, table or data frame for multinomials,
#'   or a vector for Poissons.
#' @param k Whole number of components, at most 100 and at most the number of
#'   observations.
#' @param family String: `"multinomial"` or `"poisson"`. By default it follows
#'   the shape of `x`.
#' @param relabel String: a method of [relabel_mixture()], or `"none"`.
#' @param weights Vector of whole-number frequencies: a row of weight 3 is three
#'   observations.
#' @param exposure Vector of positive numbers that multiply the Poisson rates.
#' @param observations String: whether they are the `"rows"` or the `"columns"`
#'   of `x`. By default the rows, unless only the columns have equal totals, as
#'   from [rmultinom()]; a message then says so.
#' @param prior_pi Number: the Dirichlet concentration of each weight.
#' @param prior_theta Number, or one for each category: the Dirichlet
#'   concentrations of every `theta[k, ]`.
#' @param prior_lambda Two numbers: the shape and rate of each rate's gamma
#'   prior. By default it is exponential, with mean `max(pmax(x, 1) /
#'   exposure)`.
#' @param ... [Sampler arguments][sampler_arguments].
#' @return A [fit][hmcfit_object] of class `mixture_fit`, with parameters
#'   `theta` or `lambda`, `pi`, and the derived `u`.
#' @seealso [mixture_membership()], [relabel_mixture()]
#' @export
#' @examples
#' fit_mixture(simulate_dice(), k = 2)
#' fit_mixture(InsectSprays$count, k = 2)
fit_mixture <- function(
  x,
  k,
  family = NULL,
  relabel = "stephens",
  weights = NULL,
  exposure = NULL,
  observations = NULL,
  prior_pi = 1,
  prior_theta = 1,
  prior_lambda = NULL,
  ...
) {
  settings <- sampler_settings(list(...), mixture_warmup, names(formals()))
  if (missing(k)) {
    fail("Give {.arg k}, the number of components.")
  }
  data <- mixture_data(x, family, weights, exposure, observations)
  fit_counts(
    data,
    settings,
    list(
      k = k,
      relabel = relabel,
      prior_pi = prior_pi,
      prior_theta = prior_theta,
      prior_lambda = prior_lambda
    )
  )
}

mixture_warmup <- 100L

fit_counts <- function(data, settings, options) {
  options$k <- check_count(options$k, max = 100, arg = "k")
  if (options$k > sum(data$weights)) {
    fail(c(
      "{.arg k} is {options$k}, but there are only {sum(data$weights)}
       observations.",
      i = "Use fewer components."
    ))
  }
  method <- check_choice(options$relabel, c(relabel_methods, "none"), "relabel")
  options$prior_pi <- check_concentration(options$prior_pi, 1, "prior_pi")
  options$prior_theta <- check_concentration(
    options$prior_theta,
    c(1, ncol(data$x)),
    "prior_theta"
  )
  if (!is.null(options$prior_lambda)) {
    options$prior_lambda <- check_concentration(
      options$prior_lambda,
      2,
      "prior_lambda",
      1e-100
    )
  }
  run_fit(new_fit("mixture_fit", data, options), settings, function(fit, spec) {
    if (method == "none") {
      fit
    } else {
      relabel_draws(fit, spec, method, settings$cores)
    }
  })
}

check_concentration <- function(x, lengths, arg, least = 1e-6) {
  value <- plain_numbers(x)
  fits <- is.numeric(value) && length(value) %in% lengths
  if (!fits || !isTRUE(all(value >= least & value <= 1e12))) {
    count <- paste(unique(lengths), collapse = " or ")
    refuse(x, arg, paste(count, "positive numbers, from", least, "to 1e12"))
  }
  as.double(value)
}
