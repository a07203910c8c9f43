# The mixture model as the C code and the shared R code see it.

#' @export
derived_dims.mixture_fit <- function(fit) {
  list(u = c(nrow(fit$data$x), fit$options$k))
}

#' @export
derive.mixture_fit <- function(fit, name, index) {
  at <- arrayInd(index, derived_dims(fit)$u)
  rows <- unique(at[, 1])
  responsibilities <- mixture_rows(fit, take_rows(fit$data, rows), "responsibilities")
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
  rows_spec(fit, merge_rows(fit$data))
}

rows_spec <- function(fit, data) {
  options <- fit$options
  list(
    model = "mixture",
    k = options$k,
    family = data$family,
    values = family_of(fit)$features(data),
    weight = data$weights,
    prior = family_of(fit)$prior(fit),
    prior_pi = options$prior_pi
  )
}

#' @export
overview.mixture_fit <- function(fit) {
  data <- fit$data
  dims <- fit$dims
  whole <- sum(sizes_of(dims)) <= 16
  list(
    title = c(
      sprintf(
        "Mixture of %s: %s%s.",
        counted(
          fit$options$k,
          family_of(fit)$noun
        ),
        counted(sum(data$weights), "observation"),
        if (family_of(fit)$is_vector) "" else paste(" in", ncol(data$x), "categories")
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
