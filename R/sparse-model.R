# The regression model as the C code and the shared R code see it.

has_slab <- function(fit) {
  isTRUE(is.finite(fit$options$prior$slab_scale))
}

has_point_mass <- function(fit) {
  isTRUE(fit$options$prior$point_mass)
}

# The names of the intercept and the coefficients that are sampled. If factors
# have a column for every level, `alpha` and `beta` are derived from these.
sampled_names <- function(design) {
  if (is.null(design$to_contrasts)) {
    c(intercept = "alpha", coefficients = "beta")
  } else {
    c(intercept = "baseline", coefficients = "effect")
  }
}

#' @export
options_from_format_1.sparse_fit <- function(fit) {
  fit$data$family <- "gaussian"
  # Where there is now a point mass, the tail of tau was cut.
  now <- complete_prior(fit$options$prior, fit$data, fit$options$standardize)
  fit$options$retired <- if (now$point_mass) TRUE
  fit
}

#' @export
derived_dims.sparse_fit <- function(fit) {
  design <- fit$data
  c(
    if (!is.null(design$to_contrasts)) {
      c(
        if (design$intercept) list(alpha = integer()),
        list(beta = length(coefficient_names(design)))
      )
    },
    list(kappa = ncol(design$x))
  )
}

#' @export
derive.sparse_fit <- function(fit, name, index) {
  if (name == "kappa") {
    return(kappa_draws(fit, index))
  }
  contrast_draws(fit, if (name == "alpha") 1 else index + fit$data$intercept)
}

# One over the prior variances that tau, lambda and any slab give.
scale_precisions <- function(fit, index, draws = NULL) {
  scalar <- function(name) c(draws_of(fit, name, 1, draws))
  precision <- (draws_of(fit, "lambda", index, draws) * scalar("tau"))^-2
  if (!has_slab(fit)) {
    return(precision)
  }
  precision + outer(scalar("c")^-2, fit$data$columns$role[index] != "flat")
}

kappa_draws <- function(fit, index) {
  columns <- fit$data$columns[index, ]
  precision <- scale_precisions(fit, index)
  if ("omega" %in% names(fit$dims)) {
    precision <- 1 / (1 / precision + c(draws_of(fit, "omega"))^2)
  }
  size <- ifelse(
    columns$role == "constant",
    1,
    columns$unit / columns$sampled_unit
  )
  sigma <- if (response_family(fit$data)$has_sigma) {
    c(draws_of(fit, "sigma"))
  } else {
    rep(pseudo_sigma(fit$data), draw_count(fit))
  }
  information <- outer(sigma^-2, sum(row_weights(fit$data)) * size^2)
  1 / (1 + information / precision)
}

#' @export
variable_labels.sparse_fit <- function(fit) {
  design <- fit$data
  own <- design$columns$name
  list(
    beta = coefficient_names(design),
    effect = own,
    lambda = own,
    kappa = own
  )
}

# As coef() names them, unless a term is called sigma or the like.
#' @export
table_names.sparse_fit <- function(fit, names) {
  labelled <- NextMethod()
  plain <- sub(
    "^beta\\[(.*)\\]$",
    "\\1",
    replace(labelled, names == "alpha", "(Intercept)")
  )
  ifelse(plain %in% names(fit$dims), labelled, plain)
}

#' @export
reported_parameters.sparse_fit <- function(fit) {
  others <- intersect(names(fit$dims), c("sigma", "nu", "phi"))
  c(if (fit$data$intercept) "alpha", "beta", others)
}

# Only plain Gaussian data lets the coefficients be integrated out.
is_collapsible <- function(fit) {
  design <- fit$data
  design$family == "gaussian" && is.null(design$weights) && !has_point_mass(fit)
}

#' @export
model_spec.sparse_fit <- function(fit) {
  check_current_model(fit)
  if (is_collapsible(fit)) collapsed_spec(fit) else glm_spec(fit)
}

collapsed_spec <- function(fit) {
  design <- fit$data
  design$y <- design$y - (design$offset %||% 0)
  reduced <- reduce_design(design)
  list(
    model = "regression",
    x = reduced$x,
    y = reduced$y,
    observations = reduced$observations,
    prior = prior_spec(fit, reduced$y_unit, reduced$interpolates),
    layout = layout_spec(design, reduced$y_unit),
    flat_base = as.double(reduced$base),
    flat_by_beta = t(reduced$by_beta),
    flat_by_noise = t(reduced$by_noise)
  )
}

layout_spec <- function(design, y_unit) {
  role <- design$columns$role
  output_of <- function(kind) which(role == kind) - 1L + design$intercept
  list(
    intercept_name = sampled_names(design)[["intercept"]],
    coefficient_name = sampled_names(design)[["coefficients"]],
    intercept = design$intercept,
    lambdas = length(role),
    blank = c(
      numeric(length(role) + design$intercept),
      ifelse(role == "flat", Inf, 0)
    ),
    beta_at = output_of("penalised"),
    flat_at = c(if (design$intercept) 0L, output_of("flat")),
    beta_unit = y_unit / design$columns$sampled_unit[role == "penalised"],
    y_unit = y_unit
  )
}

# `interpolates` says whether the columns can fit any response exactly.
prior_spec <- function(fit, y_unit, interpolates) {
  prior <- fit$options$prior
  sigma_prior <- fit$options$sigma_prior
  jeffreys <- identical(sigma_prior, "jeffreys")
  if (jeffreys && interpolates && !is.null(prior$global_scale)) {
    fail(c(
      "These columns can fit any response exactly, so an absolute
       {.arg global_scale} with the 1 / sigma prior has no proper posterior.",
      i = "Leave out {.arg global_scale}, or give {.arg sigma_prior} a number."
    ))
  }
  c(
    prior[c("family", "df", "slab_scale", "slab_df")],
    list(
      global_scale = tau_scale(prior, fit$data, y_unit),
      global_df = if (has_point_mass(fit)) 3 else Inf,
      scale_follows_sigma = is.null(prior$global_scale),
      jeffreys = jeffreys,
      sigma_scale = if (is.numeric(sigma_prior)) sigma_prior / y_unit else Inf
    )
  )
}

tau_scale <- function(prior, design, y_unit) {
  if (!is.null(prior$global_scale)) {
    return(prior$global_scale / y_unit)
  }
  count <- sum(design$columns$role == "penalised")
  expected <- prior$expected_nonzero %||% (count / 2)
  if (expected >= count) {
    refuse(
      expected,
      "expected_nonzero",
      paste("below the", count, "penalised columns")
    )
  }
  expected /
    (count - expected) /
    sqrt(sum(row_weights(design))) *
    if (isTRUE(prior$point_mass)) 3 else 1
}

#' @export
overview.sparse_fit <- function(fit) {
  design <- fit$data
  shown <- sort(leading_terms(fit, 10))
  scalars <- setdiff(
    names(fit$dims)[lengths(fit$dims) == 0],
    sampled_names(design)
  )
  names <- coefficient_names(design)
  list(
    title = c(
      sprintf(
        "Sparse %s: %s, %s, %s prior.",
        response_family(design)$title,
        counted(nrow(design$x), "row"),
        counted(length(names), "predictor"),
        format(fit$options$prior)
      ),
      if (!is.null(design$outcomes)) {
        paste0(
          "The outcome is the chance of ",
          some_of(design$outcomes[2]),
          "."
        )
      },
      if (!is.null(design$weights)) {
        paste(
          "The weights count the rows as",
          prettyNum(signif(sum(design$weights), 7), ",", scientific = FALSE),
          "observations."
        )
      },
      if (length(design$omitted) > 0) {
        paste(
          "Left out",
          counted(length(design$omitted), "row"),
          "with missing values."
        )
      },
      if (length(shown) < length(names)) {
        "Showing the 10 largest effects; see coef()."
      }
    ),
    sampler = if (is_collapsible(fit)) {
      "exact updates of the scales with beta integrated out"
    } else {
      "joint updates of each beta and its scale, and HMC for the largest"
    },
    pars = c(
      if (design$intercept) c("(Intercept)" = "alpha"),
      rlang::set_names(sprintf("beta[%d]", shown), names[shown]),
      rlang::set_names(scalars)
    )
  )
}

# The columns with the largest standardised effect, largest first.
leading_terms <- function(fit, count) {
  effect <- coefficient_means(fit)$beta * coefficient_units(fit$data)
  utils::head(order(-abs(effect)), count)
}
