#' Undo label switching
#'
#' A mixture fits just as well with its components renumbered, so one draw's
#' first component may be another's second. That is *label switching*, and it
#' makes averages over draws meaningless. [fit_mixture()] undoes it by default.
#'
#' * `"stephens"` makes each draw's memberships as like their mean as possible.
#' * `"ecr"` matches each draw's clusters to those of the likeliest draw.
#' * `"pra"` matches its parameters to those of that draw.
#' * `"aic"` stands for "artificial identifiability constraint", and has nothing
#'   to do with Akaike. It sorts the components by one parameter, and warns if
#'   that does not separate them.
#'
#' After any method, components are ordered by rising rate or first mean, or
#' by falling weight where they are sets of probabilities. `permutations` are
#' applied just as given.
#'
#' @param fit A fit from [fit_mixture()].
#' @param method String: `"stephens"`, `"ecr"`, `"aic"` or `"pra"`.
#' @param permutations Matrix with a row a draw, in place of a method. As in the
#'   label.switching package, `permutations[t, k]` is the old label that moves
#'   to `k`.
#' @param by For `"aic"`: `"pi"`, `"lambda"`, or a column's name or number. By
#'   default the coordinate that best separates the components.
#' @return `relabel_mixture()` gives a fit with new diagnostics.
#'   `label_switching_args()` gives a list of arguments for
#'   `label.switching::label.switching()`, for every method but `"SJW"`; the
#'   last slice of its `mcmc` is `pi`. That package's `"DATA-BASED"` divides by
#'   each column's sd within a cluster, so it fails if any draw has a cluster in
#'   which a column is constant, as small clusters of counts often are, or if
#'   answers are missing.
#' @export
#' @examples
#' fit <- suppressWarnings(fit_mixture(simulate_dice(), 2, relabel = "none"))
#' relabel_mixture(fit)
#' str(label_switching_args(fit))
relabel_mixture <- function(
  fit,
  method = "stephens",
  permutations = NULL,
  by = NULL
) {
  fit <- check_fit(fit, "mixture_fit")
  if (!is.null(by) && !identical(method, "aic")) {
    fail("{.arg by} is only for {.code method = \"aic\"}.")
  }
  cores <- cores_for(length(fit$data$x) * draw_count(fit) / 20)
  if (is.null(permutations)) {
    method <- check_choice(method, relabel_methods)
    fit <- relabel_draws(fit, model_spec(fit), method, cores, by)
  } else {
    if (!missing(method)) {
      fail("Give {.arg method} or {.arg permutations}, not both.")
    }
    fit <- permute_draws(fit, check_permutations(permutations, fit))
    fit$options$relabel <- "given"
  }
  warn_if_unconverged(with_summaries(fit, cores))
}

relabel_methods <- c("stephens", "ecr", "pra", "aic")

pivot_draw <- function(fit) {
  which.max(fit$draws[, , dim(fit$draws)[3]])
}

find_permutations <- function(
  fit,
  method,
  spec = model_spec(fit),
  cores = 1,
  by = 1L
) {
  .Call(
    ffi_relabel,
    spec,
    fit$draws,
    list(
      method = method,
      pivot = pivot_draw(fit) - 1L,
      by = by - 1L,
      cores = cores
    )
  )
}

relabel_draws <- function(fit, spec, method, cores, by = NULL) {
  permutations <- if (method == "aic") {
    order_by_coordinate(fit, spec, by, cores)
  } else {
    find_permutations(fit, method, spec, cores)
  }
  by_weight <- family_of(fit)$by_weight
  key <- permuted_slice(
    fit,
    permutations,
    if (by_weight) slice_count(fit) else 1
  )
  usual <- order(colMeans(key), decreasing = by_weight)
  fit$options$relabel <- method
  permute_draws(fit, permutations[, usual, drop = FALSE])
}

# Where each draw's values for each slot lie within one slice of the draws. A
# slice is one coordinate of every component.
slice_positions <- function(permutations) {
  seq_len(nrow(permutations)) + nrow(permutations) * (c(permutations) - 1)
}

permuted_slice <- function(fit, permutations, slice) {
  at <- slice_positions(permutations) + length(permutations) * (slice - 1)
  matrix(fit$draws[at], nrow(permutations))
}

slice_count <- function(fit) {
  (dim(fit$draws)[3] - 1L) %/% fit$options$k
}

permute_draws <- function(fit, permutations) {
  fit$draws <- .Call(
    ffi_permute_labels,
    fit$draws,
    list(k = fit$options$k, permutations = as.integer(permutations) - 1L)
  )
  fit
}

order_by_coordinate <- function(fit, spec, by, cores) {
  reference <- find_permutations(fit, "stephens", spec, cores)
  names <- slice_names(fit)
  # The share of draws whose labels this coordinate puts in their usual order.
  agreement <- function(slice) {
    values <- permuted_slice(fit, reference, slice)
    values <- values[, order(colMeans(values)), drop = FALSE]
    mean(rowSums(values[, -1, drop = FALSE] < values[, -ncol(values)]) == 0)
  }
  slice <- if (is.null(by)) {
    which.max(vapply(seq_len(length(names) - 1), agreement, 0))
  } else if (is.character(by)) {
    match(check_choice(by, names), names)
  } else {
    check_count(by, max = length(names))
  }
  if (agreement(slice) < 0.95) {
    cli::cli_warn(
      class = "hmcfit_poor_ordering",
      c(
        "{.val {names[slice]}} does not separate the components: it mislabels
       {round(100 * (1 - agreement(slice)))}% of the draws.",
        i = "Choose another with {.arg by}, or use
             {.code method = \"stephens\"}."
      )
    )
  }
  find_permutations(fit, "aic", spec, cores, slice)
}

category_names <- function(fit) {
  family_of(fit)$labels(fit) %||% as.character(seq_len(ncol(fit$data$x)))
}

# A name for each of a component's values, and then its weight.
slice_names <- function(fit) {
  names <- Map(
    function(name, dim) element_names(name, dim[-1]),
    names(fit$dims),
    fit$dims
  )
  if (length(fit$dims[[1]]) > 1) {
    names[[1]] <- category_names(fit)
  }
  unlist(names, use.names = FALSE)
}

check_permutations <- function(permutations, fit) {
  k <- fit$options$k
  draws <- draw_count(fit)
  valid <- is.matrix(permutations) &&
    is.numeric(permutations) &&
    all(dim(permutations) == c(draws, k)) &&
    all(permutations %in% seq_len(k))
  if (!valid || anyDuplicated(slice_positions(permutations))) {
    refuse(
      permutations,
      "permutations",
      sprintf(
        "a %.0f x %d matrix whose rows are orders of the labels",
        draws,
        k
      )
    )
  }
  permutations
}
