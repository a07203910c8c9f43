# The mixture model as the C code and the shared R code see it.

is_poisson <- function(fit) {
  identical(fit$data$family, "poisson")
}

#' @export
parameter_dims.mixture_fit <- function(fit) {
  k <- fit$options$k
  if (is_poisson(fit)) {
    list(lambda = k, pi = k)
  } else {
    list(theta = c(k, ncol(fit$data$x)), pi = k)
  }
}

#' @export
derived_dims.mixture_fit <- function(fit) {
  list(u = c(nrow(fit$data$x), fit$options$k))
}

#' @export
derive.mixture_fit <- function(fit, name, index) {
  at <- arrayInd(index, derived_dims(fit)$u)
  rows <- unique(at[, 1])
  shares <- mixture_rows(fit, take_rows(fit$data, rows), "shares")
  wanted <- match(at[, 1], rows) + length(rows) * (at[, 2] - 1L)
  if (identical(wanted, seq_len(ncol(shares)))) {
    shares
  } else {
    shares[, wanted, drop = FALSE]
  }
}

# See ffi_mixture_rows().
mixture_rows <- function(fit, data, what) {
  cores <- cores_for(length(data$x) * draw_count(fit) / 100)
  .Call(
    ffi_mixture_rows,
    rows_spec(fit, data),
    fit$draws,
    list(what = what, cores = cores)
  )
}

#' @export
model_spec.mixture_fit <- function(fit) {
  rows_spec(fit, merge_rows(fit$data))
}

rows_spec <- function(fit, data) {
  options <- fit$options
  prior <- if (is_poisson(fit)) {
    rates <- pmax(fit$data$x, 1) / fit$data$exposure
    options$prior_lambda %||% c(1, 1 / max(rates[fit$data$weights > 0]))
  } else {
    rep_len(options$prior_theta, ncol(data$x))
  }
  list(
    model = "mixture",
    dim = options$k * length(prior) - 1,
    shift = 0,
    k = options$k,
    poisson = as.integer(is_poisson(fit)),
    values = if (is_poisson(fit)) cbind(data$x, data$exposure) else data$x,
    weight = data$weights,
    prior = c(prior, options$prior_pi)
  )
}

#' @export
unconstrain.mixture_fit <- function(fit, spec, values) {
  log_ratios <- function(p) {
    if (isTRUE(abs(sum(p) - 1) > 1e-6)) {
      fail("{.field pi}, and each row of {.field theta}, must sum to 1.")
    }
    utils::head(log(p) - log(rev(cumsum(rev(c(p[-1], 0))))), -1)
  }
  own <- if (is_poisson(fit)) {
    log(values$lambda)
  } else {
    apply(values$theta, 1, log_ratios)
  }
  c(own, log_ratios(values$pi))
}

#' @export
log_jacobian.mixture_fit <- function(fit, upars) {
  k <- fit$options$k
  simplex <- function(ratios) {
    later <- rev(seq_along(ratios))
    list(
      value = sum(ratios + (later + 1) * stats::plogis(-ratios, log.p = TRUE)),
      gradient = 1 - (later + 1) * stats::plogis(ratios)
    )
  }
  rate <- function(log_rate) list(value = log_rate, gradient = 1)
  own <- seq_len(length(upars) - k + 1)
  parts <- c(
    lapply(
      asplit(matrix(upars[own], ncol = k), 2),
      if (is_poisson(fit)) rate else simplex
    ),
    list(simplex(upars[-own]))
  )
  list(
    value = sum(vapply(parts, `[[`, 0, "value")),
    gradient = unlist(lapply(parts, `[[`, "gradient"))
  )
}

#' @export
iteration_seconds.mixture_fit <- function(fit) {
  # More draws cannot make chains agree on their labels.
  if (fit$options$relabel == "none") {
    return(Inf)
  }
  2e-4 + 1e-10 * fit$options$k * nrow(fit$data$x) * (ncol(fit$data$x) + 30)
}

#' @export
overview.mixture_fit <- function(fit) {
  data <- fit$data
  dims <- parameter_dims(fit)
  whole <- sum(sizes_of(dims)) <= 16
  list(
    title = c(
      sprintf(
        "Mixture of %s: %s%s.",
        counted(
          fit$options$k,
          if (is_poisson(fit)) "Poisson" else "multinomial"
        ),
        counted(sum(data$weights), "observation"),
        if (is_poisson(fit)) "" else paste(" in", ncol(data$x), "categories")
      ),
      paste0("Relabelling: ", fit$options$relabel, "."),
      if (!whole) "Showing only weights; see summary()."
    ),
    sampler = "exact draws of the allocations and of the components in turn",
    pars = if (whole) {
      names(dims)
    } else {
      element_names("pi", dims$pi, seq_len(min(dims$pi, 16)))
    }
  )
}

#' @export
can_drop.mixture_fit <- function(fit) FALSE
