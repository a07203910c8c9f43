#' Find clusters with a mixture model
#'
#' Fits `k` components, each a distribution of the same `family`, with weights
#' `pi`. Left to itself it chooses the family from the kind of data, chooses
#' `k`, and undoes label switching. `u[n, k]` is the chance that observation `n`
#' belongs to component `k`.
#'
#' * `"gaussian"` is for measurements, and is chosen for numbers that are not
#'   all counts. A component has `mu`, and `Sigma` or `sigma`.
#' * `"categorical"` (latent classes) is for answers, some perhaps `NA`, and is
#'   chosen for factors, text, logicals and tables of 0 and 1. `theta` has each
#'   answer's chance.
#' * `"negative_binomial"` is chosen for a vector of counts. A component has a
#'   rate `lambda`, and `phi`.
#' * `"dirichlet_multinomial"` is chosen for a table of counts in categories. A
#'   component has shares `theta`, and `phi`.
#' * `"poisson"` and `"multinomial"` are those two without `phi`.
#'
#' Whole numbers from 0 up are taken as counts, so whole-number measurements and
#' answers coded 1 and 2 need `family`. Real counts usually vary more than the
#' last two families allow, and those explain the excess with clusters that do
#' not exist; `print()` says when that seems so. The smaller `phi` is, the more
#' extra spread there is. Its prior, `1 / sqrt(phi) ~ exponential(4)`, favours
#' none.
#'
#' For Gaussians, each variable is centred on its median and divided by its
#' median absolute deviation, times the share of its sd that the other variables
#' leave unexplained, so units do not matter. With `d` variables, a covariance
#' is then inverse-Wishart with `d + 2` degrees of freedom and mean 0.7 times
#' the identity (0.2 for one variable), and the mean is normal about 0 with 50
#' times that covariance. A diagonal covariance has the one-variable prior for
#' each entry.
#'
#' Each chain searches for modes, starts in one of the best, and jumps between
#' them so that each gets its right weight. If chains stay in different modes,
#' the fit says so. `print()` also flags components that are empty or
#' duplicates.
#'
#' The unconstrained vector of [log_prob()] has each component's parameters and
#' then `pi`. Scales are logs; each probability is its log over the sum of the
#' later ones; and a Gaussian has its standardised mean and the Cholesky factor
#' of its precision.
#'
#' @param x A vector, matrix, table or data frame, with a row an observation.
#'   Counts go up to 1e12.
#' @param k Whole number of components, at most 100 and at most the number of
#'   observations. By default [compare_k()] chooses it.
#' @param family String from the list.
#' @param relabel String: a method of [relabel_mixture()], or `"none"`.
#' @param weights Vector of whole-number frequencies: a row of weight 3 is three
#'   observations.
#' @param exposure Vector of positive numbers that multiply the rates `lambda`.
#' @param observations String: whether they are the `"rows"` or the `"columns"`
#'   of `x`. By default the rows, unless only the columns have equal totals, as
#'   from [rmultinom()]; a message then says so.
#' @param prior_pi Number: the Dirichlet concentration of each weight.
#' @param prior_theta Number, or one for each category: the Dirichlet
#'   concentrations of every `theta[k, ]`. By default 1, or down to 0.1 for
#'   Dirichlet-multinomial counts whose overall shares are very uneven.
#' @param prior_lambda Two numbers: the shape and rate of each rate's gamma
#'   prior. By default the shape is 1 for Poissons and 0.3 for negative
#'   binomials, and the rate is `1 / max(pmax(x, 1) / exposure)`.
#' @param ... [Sampler arguments][sampler_arguments].
#' @param covariance String, for Gaussians: `"full"`, the default, for up to 100
#'   variables, or `"diagonal"`.
#' @return A [fit][hmcfit_object] of class `mixture_fit`, with the family's
#'   parameters, `pi`, and the derived `u`.
#' @seealso [mixture_membership()], [relabel_mixture()]
#' @export
#' @examples
#' fit_mixture(simulate_dice(), k = 2)
#' plot(fit_mixture(faithful))
fit_mixture <- function(
  x,
  k = NULL,
  family = NULL,
  relabel = "stephens",
  weights = NULL,
  exposure = NULL,
  observations = NULL,
  prior_pi = 1,
  prior_theta = NULL,
  prior_lambda = NULL,
  ...,
  covariance = NULL
) {
  settings <- sampler_settings(list(...), mixture_warmup, names(formals()))
  data <- mixture_data(x, family, weights, exposure, observations)
  options <- mget(c("k", "relabel", mixture_priors))
  arguments <- options
  if (is.null(k)) {
    options$choices <- search_k(data, settings, options)
    options$k <- attr(options$choices, "choice")
  }
  fit_components(data, settings, options, arguments)
}

mixture_priors <- c("prior_pi", "prior_theta", "prior_lambda", "covariance")

mixture_warmup <- 100L

fit_components <- function(data, settings, options, arguments = options) {
  check_family_options(data, options)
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
    options$prior_theta %||% usual_concentration(data),
    c(1, if (is.null(data$levels)) ncol(data$x) else sum(lengths(data$levels))),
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
  run_fit(
    new_fit("mixture_fit", data, options, arguments),
    settings,
    function(fit, spec) {
      if (method == "none") {
        fit
      } else {
        relabel_draws(fit, spec, method, settings$cores)
      }
    }
  )
}

check_family_options <- function(data, options) {
  kind <- mixture_families[[data$family]]$kind
  unused <- c(
    covariance = !is.null(options$covariance) && kind != "measurements",
    prior_lambda = !is.null(options$prior_lambda) && kind != "count",
    prior_theta = !identical(options$prior_theta %||% 1, 1) &&
      kind %in% c("count", "measurements")
  )
  if (any(unused)) {
    fail(
      "The {data$family} family has no {.arg {names(which(unused))[1]}}. Leave
       it out."
    )
  }
  covariance <- check_choice(
    options$covariance %||% "full",
    c("full", "diagonal"),
    "covariance"
  )
  if (
    kind == "measurements" &&
      covariance == "full" &&
      ncol(data$x) > most_full_variables
  ) {
    fail(
      "Over {most_full_variables} variables need
       {.code covariance = \"diagonal\"}."
    )
  }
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
