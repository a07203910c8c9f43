#' Find clusters with a mixture model
#'
#' Finds groups of similar rows, and says how sure it is of each row's group.
#' Given only the data, it also chooses how many groups there are.
#' ```
#' fit <- fit_mixture(faithful)
#' plot(fit)
#' mixture_clusters(fit)
#' ```
#'
#' A mixture says that each row came from one of `k` *components*, which are
#' distributions of the same *family*. `pi` has the share of rows in each, and
#' `u[n, k]` is the chance that row `n` came from component `k`. Components have
#' no natural order, so the fit *relabels* its draws to number them alike.
#' `print()` flags any that are empty or duplicates.
#'
#' @section Families:
#' The kind of data chooses the family, unless you give one.
#'
#' * Measurements get `"gaussian"`. A component has means `mu`, and `Sigma` or
#'   `sigma`.
#' * Factors, text, logicals and tables of 0 and 1 get `"categorical"`, or
#'   latent classes. `theta` has each answer's chance, and answers may be `NA`.
#' * A vector of counts gets `"negative_binomial"`, with a rate `lambda`, and
#'   `phi`.
#' * A table of counts in categories gets `"dirichlet_multinomial"`, with shares
#'   `theta`, and `phi`.
#'
#' Whole numbers from 0 up are taken as counts, so whole-number measurements and
#' answers coded 1 and 2 need `family`.
#'
#' `phi` allows counts to vary more than chance alone would make them: the
#' smaller it is, the more they do. `"poisson"` and `"multinomial"` are the same
#' families without it. They explain any extra spread with clusters that do not
#' exist, and `print()` says when that seems so.
#'
#' @section Priors:
#' `1 / sqrt(phi) ~ exponential(4)`, which favours no extra spread.
#'
#' For Gaussians, units do not matter. Each variable is centred on its median.
#' It is then divided by its median absolute deviation, times the share of its
#' sd that the other variables leave unexplained. With `d` variables, a
#' covariance is inverse-Wishart with `d + 2` degrees of freedom and mean 0.7
#' times the identity (0.2 for one variable). The mean is normal about 0 with 50
#' times that covariance. A diagonal covariance has the one-variable prior for
#' each entry.
#'
#' @section Several good answers:
#' The same rows can sometimes be grouped well in quite different ways, called
#' *modes*. Each chain searches for these, starts in one of the best, and jumps
#' between them so that each gets its right weight. One such mode leaves a
#' component empty. If chains stay in different modes, the fit says that it has
#' not converged.
#'
#' @section For log_prob():
#' The unconstrained vector has each component's parameters and then `pi`.
#' Scales are logs. Each probability is its log over the sum of the later ones.
#' A Gaussian has its standardised mean and the Cholesky factor of its
#' precision.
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
