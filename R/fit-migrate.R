# Brings a saved fit up to the current format. One that was edited is left as it
# is, and so fails its seal.
migrate_fit <- function(fit) {
  is_whole <- function() identical(fit[["seal"]], utils::head(seal_of(fit), -1))
  if (identical(fit[["format"]], 1L) && is_whole()) from_format_1(fit) else fit
}

# Format 1 left the parameters' dimensions and the statistics' names to the code.
from_format_1 <- function(fit) {
  if (identical(fit$options$attempts, "popularity")) {
    fit$options$attempts <- "retired"
    fit$arguments[c("edges", "link")] <- NULL
  }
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

# For a model that no longer exists, whose parameters were scalars and vectors.
dims_from_names <- function(fit) {
  variables <- utils::head(dimnames(fit$draws)$parameters, -1)
  names <- sub("\\[.*", "", variables)
  lapply(split(variables, factor(names, unique(names))), function(own) {
    if (grepl("[", own[1], fixed = TRUE)) length(own) else integer()
  })
}
