# The mixture model as the C code and the shared R code see it.

#' @export
derived_dims.mixture_fit <- function(fit) {
  list(u = c(nrow(fit$data$x), fit$options$k))
}

#' @export
derive.mixture_fit <- function(fit, name, index) {
  at <- arrayInd(index, derived_dims(fit)$u)
  rows <- unique(at[, 1])
  responsibilities <- mixture_rows(
    fit,
    take_rows(fit$data, rows),
    "responsibilities"
  )
  wanted <- match(at[, 1], rows) + length(rows) * (at[, 2] - 1L)
  if (identical(wanted, seq_len(ncol(responsibilities)))) {
    responsibilities
  } else {
    responsibilities[, wanted, drop = FALSE]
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
  data <- merge_rows(fit$data)
  # With no constant dropped, a row's best log probability is near 0.
  c(
    rows_spec(fit, data),
    list(
      best = -unname(family_of(fit)$log_constant(fit, data)),
      guess = if (data$family == "gaussian") ward_totals(fit, data)
    )
  )
}

rows_spec <- function(fit, data) {
  c(
    list(
      model = "mixture",
      k = fit$options$k,
      weight = data$weights,
      prior_pi = fit$options$prior_pi
    ),
    family_of(fit)$features(fit, data)
  )
}

# A row a component in each of `draws`, the draws running fastest, and a column
# for each of its parameters' values.
component_values <- function(fit, draws) {
  count <- (slice_count(fit) - 1) * fit$options$k
  matrix(
    take_draws(fit$draws, seq_len(count), draws),
    length(draws) * fit$options$k
  )
}

mean_values <- function(fit) {
  means <- matrix(
    utils::head(fit$summaries$overall[, "mean"], -1),
    fit$options$k
  )
  means[, -ncol(means), drop = FALSE]
}

thinned_fit <- function(fit, most) {
  draws <- take_draws(
    fit$draws,
    seq_len(dim(fit$draws)[3]),
    spread_draws(fit, most)
  )
  fit$draws <- array(draws, c(nrow(draws), 1, ncol(draws)))
  fit
}

#' @export
variable_labels.mixture_fit <- function(fit) {
  names <- family_of(fit)$labels(fit)
  dims <- if (!is.null(names)) fit$dims[lengths(fit$dims) > 1]
  lapply(dims, function(dim) {
    parts <- c(list(seq_len(dim[1])), rep(list(names), length(dim) - 1))
    do.call(paste, c(expand.grid(parts, stringsAsFactors = FALSE), sep = ","))
  })
}

#' @export
overview.mixture_fit <- function(fit) {
  data <- fit$data
  family <- family_of(fit)
  dims <- fit$dims
  shown <- names(dims)[sizes_of(dims) <= 12 & lengths(dims) < 3]
  columns <- c(
    counts = "categories",
    answers = "items",
    measurements = "variables"
  )
  list(
    title = c(
      sprintf(
        "Mixture of %s: %s%s.",
        counted(
          fit$options$k,
          family$noun,
          family$plural %||% paste0(family$noun, "s")
        ),
        counted(sum(data$weights), "observation"),
        if (is_univariate(fit)) {
          ""
        } else {
          paste(" in", ncol(data$x), columns[[family$kind]])
        }
      ),
      if (isTRUE(data$is_chosen) && startsWith(family$kind, "count")) {
        "Whole numbers are taken as counts; if they are not, give `family`."
      },
      k_evidence(fit$options$choices),
      paste0("Relabelling: ", fit$options$relabel, "."),
      if (length(shown) < length(dims)) {
        "Not all parameters are shown; see summary()."
      }
    ),
    sampler = "Gibbs sampling, with jumps between modes",
    pars = if (length(shown) > 0) shown else element_names("pi", dims$pi, 1:12)
  )
}

#' @export
can_drop.mixture_fit <- function(fit) FALSE
