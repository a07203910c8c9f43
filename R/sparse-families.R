# What R knows of each family; its likelihood for sampling is in
# src/regression/families.c. `eta` has a row a draw, and `with` has the draws of
# the family's own parameters.
regression_families <- list(
  gaussian = list(
    title = "regression",
    link = "identity",
    link_scale = "the response",
    has_sigma = TRUE,
    inverse_link = identity,
    log_density = function(y, eta, with, trials) {
      -0.5 * ((eta - y) / with$sigma)^2 - log(sqrt(2 * pi) * with$sigma)
    },
    random = function(eta, with, trials) {
      eta + stats::rnorm(length(eta)) * with$sigma
    },
    information = function(eta, with) 1 / with$sigma^2 + 0 * eta,
    quantile = function(p, eta, with) eta + stats::qnorm(p) * with$sigma
  ),
  student = list(
    title = "regression with Student-t errors",
    link = "identity",
    link_scale = "the response",
    has_sigma = TRUE,
    inverse_link = identity,
    log_density = function(y, eta, with, trials) {
      peak <- stats::dt(0, with$nu, log = TRUE) - log(with$sigma)
      peak - (with$nu + 1) / 2 * log1p(((eta - y) / with$sigma)^2 / with$nu)
    },
    random = function(eta, with, trials) {
      eta + stats::rt(length(eta), with$nu) * with$sigma
    },
    information = function(eta, with) {
      (with$nu + 1) / (with$nu + 3) / with$sigma^2 + 0 * eta
    },
    quantile = function(p, eta, with) eta + stats::qt(p, with$nu) * with$sigma
  ),
  binomial = list(
    title = "logistic regression",
    link = "logit",
    link_scale = "log odds",
    has_sigma = FALSE,
    inverse_link = function(eta) 1 / (1 + exp(-eta)),
    log_density = function(y, eta, with, trials) {
      lchoose(trials, y) + y * eta + trials * stats::plogis(-eta, log.p = TRUE)
    },
    random = function(eta, with, trials) {
      stats::rbinom(length(eta), trials, stats::plogis(eta))
    },
    information = function(eta, with) stats::dlogis(eta),
    quantile = function(p, eta, with) 1 * (stats::plogis(-eta) < p)
  ),
  poisson = list(
    title = "Poisson regression",
    link = "log",
    link_scale = "log mean",
    has_sigma = FALSE,
    inverse_link = exp,
    log_density = function(y, eta, with, trials) {
      y * eta - exp(eta) - lfactorial(y)
    },
    random = function(eta, with, trials) stats::rpois(length(eta), exp(eta)),
    information = function(eta, with) exp(eta),
    quantile = function(p, eta, with) stats::qpois(p, exp(eta))
  ),
  negative_binomial = list(
    title = "negative binomial regression",
    link = "log",
    link_scale = "log mean",
    has_sigma = FALSE,
    inverse_link = exp,
    log_density = function(y, eta, with, trials) {
      0 * eta + stats::dnbinom(y, with$phi, mu = exp(eta), log = TRUE)
    },
    random = function(eta, with, trials) {
      stats::rnbinom(length(eta), with$phi, mu = exp(eta))
    },
    information = function(eta, with) 1 / (exp(-eta) + 1 / with$phi),
    quantile = function(p, eta, with) stats::qnbinom(p, with$phi, mu = exp(eta))
  )
)

response_family <- function(design) {
  regression_families[[design$family]]
}

# A family's name, or NULL.
check_family <- function(family) {
  if (is.function(family)) {
    family <- explain_failure(family(), "`family` is not one of R's families")
  }
  if (!inherits(family, "family")) {
    return(
      if (!is.null(family)) check_choice(family, names(regression_families))
    )
  }
  name <- check_choice(family$family, names(regression_families), "family")
  link <- regression_families[[name]]$link
  if (!identical(family$link, link)) {
    fail(
      "The {name} family takes only the {link} link, not
       {describe(family$link)}."
    )
  }
  name
}

row_weights <- function(design) {
  design$weights %||% rep(1, length(design$y))
}

mean_response <- function(design) {
  weights <- row_weights(design)
  sum(weights * design$y) / sum(weights * (design$trials %||% 1))
}

# See ?fit_sparse.
pseudo_sigma <- function(design) {
  mean <- mean_response(design)
  average <- function(x) stats::weighted.mean(x, row_weights(design))
  sqrt(switch(
    design$family,
    binomial = 1 / (mean * (1 - mean) * average(design$trials)),
    poisson = 1 / mean,
    negative_binomial = max(average((design$y - mean)^2), mean) / mean^2
  ))
}
