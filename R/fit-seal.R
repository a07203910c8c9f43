# A fit is a plain list, so users can edit it. Its seal records the shape of
# every part, and the range of each smaller one, so that an edit is met with one
# clear error.

sealed_parts <- c(
  "data",
  "options",
  "arguments",
  "dropped",
  "draws",
  "sampler",
  "summaries",
  "dims"
)

outline <- function(x) {
  if (is.list(x)) {
    list(oldClass(x), lapply(unclass(x), outline))
  } else if (!is.atomic(x) && !is.null(x)) {
    typeof(x) %in% c("language", "closure", "builtin", "special")
  } else if (length(x) > 1) {
    extent <- if (is.numeric(x) && !is.object(x) && length(x) <= 1e5) {
      if (anyNA(x)) sum(is.na(x)) else c(min(x), max(x))
    }
    list(typeof(x), length(x), dim(x), oldClass(x), extent)
  } else {
    x
  }
}

seal_of <- function(fit) {
  lapply(sealed_parts, function(part) outline(fit[[part]]))
}

seal <- function(fit) {
  fit$seal <- seal_of(fit)
  fit
}

is_sealed <- function(fit) {
  identical(fit[["seal"]], seal_of(fit))
}
