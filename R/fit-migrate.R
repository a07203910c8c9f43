# Brings a saved fit up to the current format. One that was edited is left as it
# is, and so fails its seal.
migrate_fit <- function(fit) {
  is_whole <- function() identical(fit[["seal"]], utils::head(seal_of(fit), -1))
  if (identical(fit[["format"]], 1L) && is_whole()) from_format_1(fit) else fit
}

# Format 1 left the parameters' dimensions and the statistics' names to the
# code.
from_format_1 <- function(fit) {
  fit <- options_from_format_1(fit)
  fit$dims <- if (is_retired(fit)) {
    dims_from_names(fit)
  } else {
    .Call(ffi_describe, model_spec(fit))$dims
  }
  dimnames(fit$sampler$stats) <- list(NULL, NULL, c(stat_names, "log_ratio"))
  fit$sampler$block_divergence <- NA_real_
  fit$format <- format_version
  seal(fit)
}

# For a density that no longer exists, whose parameters were scalars and
# vectors.
dims_from_names <- function(fit) {
  variables <- utils::head(dimnames(fit$draws)$parameters, -1)
  names <- sub("\\[.*", "", variables)
  lapply(split(variables, factor(names, unique(names))), function(own) {
    if (grepl("[", own[1], fixed = TRUE)) length(own) else integer()
  })
}

# A model may mark a fit as `retired`, if the density that made it is gone.
options_from_format_1 <- function(fit) UseMethod("options_from_format_1")

#' @export
options_from_format_1.hmcfit <- function(fit) fit

is_retired <- function(fit) {
  isTRUE(fit$options$retired)
}

check_current_model <- function(fit) {
  if (is_retired(fit)) {
    fail(c(
      "This needs the density of a model of hmcfit 0.1.0 that has been
       replaced.",
      i = "Call {.fn update} on the fit to fit the new one."
    ))
  }
}
