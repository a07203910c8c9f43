# The regression model as the C code and the shared R code see it.

has_slab <- function(fit) {
  isTRUE(is.finite(fit$options$prior$slab_scale))
}

#' @export
derived_dims.sparse_fit <- function(fit) {
  list(kappa = ncol(fit$data$x))
}

#' @export
derive.sparse_fit <- function(fit, name, index) {
  columns <- fit$data$columns[index, ]
  precision <- (draws_of(fit, "lambda", index) * c(draws_of(fit, "tau")))^-2
  if (has_slab(fit)) {
    precision <- precision +
      outer(c(draws_of(fit, "c"))^-2, columns$role != "flat")
  }
  size <- ifelse(
    columns$role == "constant",
    1,
    columns$unit / columns$sampled_unit
  )
  information <- outer(c(draws_of(fit, "sigma"))^-2, nrow(fit$data$x) * size^2)
  1 / (1 + information / precision)
}

#' @export
model_spec.sparse_fit <- function(fit) {
  design <- fit$data
  reduced <- reduce_design(design)
  role <- design$columns$role
  prior <- fit$options$prior
  sigma_prior <- fit$options$sigma_prior
  jeffreys <- identical(sigma_prior, "jeffreys")
  if (jeffreys && reduced$interpolates && !is.null(prior$global_scale)) {
    fail(c(
      "These columns can fit any response exactly, so an absolute
       {.arg global_scale} with the 1 / sigma prior has no proper posterior.",
      i = "Leave out {.arg global_scale}, or give {.arg sigma_prior} a number."
    ))
  }
  output_of <- function(kind) which(role == kind) - 1L + design$intercept
  list(
    model = "regression",
    x = reduced$x,
    y = reduced$y,
    observations = reduced$observations,
    prior = prior,
    global_scale = tau_scale(prior, reduced, nrow(design$x)),
    global_limit = tau_limit(fit, reduced),
    scale_follows_sigma = as.integer(is.null(prior$global_scale)),
    jeffreys = as.integer(jeffreys),
    sigma_scale = if (is.numeric(sigma_prior)) {
      sigma_prior / reduced$y_unit
    } else {
      Inf
    },
    coefficients = length(role) + design$intercept,
    lambdas = length(role),
    blank = c(
      numeric(length(role) + design$intercept),
      ifelse(role == "flat", Inf, 0)
    ),
    beta_at = output_of("penalised"),
    beta_unit = reduced$beta_unit,
    flat_at = c(if (design$intercept) 0L, output_of("flat")),
    flat_base = as.double(reduced$base),
    flat_by_beta = t(reduced$by_beta),
    flat_by_noise = t(reduced$by_noise),
    y_unit = reduced$y_unit
  )
}

tau_scale <- function(prior, reduced, rows) {
  if (!is.null(prior$global_scale)) {
    return(prior$global_scale / reduced$y_unit)
  }
  count <- ncol(reduced$x)
  expected <- prior$expected_nonzero %||% (count / 2)
  if (expected >= count) {
    refuse(
      expected,
      "expected_nonzero",
      paste("below the", count, "penalised columns")
    )
  }
  expected / (count - expected) / sqrt(rows)
}

# Where tau / sigma makes a horseshoe expect as many effective coefficients as
# there are rows. Beyond that, the noise is absorbed and sigma goes to zero.
tau_limit <- function(fit, reduced) {
  prior <- fit$options$prior
  spare <- ncol(reduced$x) - reduced$observations
  applies <- startsWith(prior$family, "horseshoe") &&
    is.null(c(prior$expected_nonzero, prior$global_scale)) &&
    fit$options$standardize
  if (!applies || spare <= 0) {
    return(Inf)
  }
  reduced$observations / spare / sqrt(nrow(fit$data$x))
}

#' @export
overview.sparse_fit <- function(fit) {
  design <- fit$data
  shown <- sort(leading_terms(fit, 10))
  scalars <- intersect(c("tau", "sigma", "c"), names(fit$dims))
  list(
    title = c(
      sprintf(
        "Sparse regression: %s, %s, %s prior.",
        counted(nrow(design$x), "row"),
        counted(ncol(design$x), "predictor"),
        format(fit$options$prior)
      ),
      if (length(design$omitted) > 0) {
        paste(
          "Left out",
          counted(length(design$omitted), "row"),
          "with missing values."
        )
      },
      if (length(shown) < ncol(design$x)) {
        "Showing the 10 largest effects; see coef()."
      }
    ),
    sampler = "exact updates of the scales with beta integrated out",
    pars = c(
      if (design$intercept) c("(Intercept)" = "alpha"),
      rlang::set_names(sprintf("beta[%d]", shown), design$columns$name[shown]),
      rlang::set_names(scalars)
    )
  )
}

# The columns with the largest standardised effect, largest first.
leading_terms <- function(fit, count) {
  effect <- stored_summary(fit, "beta")[, "mean"] * fit$data$columns$unit
  utils::head(order(-abs(effect)), count)
}
