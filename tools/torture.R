# `make sanitize` adds this to a copy of the package. Only C can lose an object
# to the collector, so only calls into C are tortured. What a call allocates
# depends on its kind and not on its data, so the first few of each kind do.

tortured <- new.env()

call_kind <- function(entry, arguments) {
  fields <- unlist(Filter(is.list, arguments), recursive = FALSE)
  choices <- c("model", "algorithm", "method", "what", "poisson", "averages")
  toString(c(
    entry$name,
    names(Filter(length, fields)),
    names(fields$layout),
    fields[intersect(choices, names(fields))]
  ))
}

.Call <- function(entry, ...) {
  # nolint: object_name_linter.
  kind <- call_kind(entry, list(...))
  tortured[[kind]] <- (tortured[[kind]] %||% 0) + 1
  if (tortured[[kind]] <= 2) {
    gctorture(TRUE)
    on.exit(gctorture(FALSE))
  }
  base::.Call(entry, ...)
}

# Building a message under torture would take minutes.
fail_from_c <- function(message) {
  gctorture(FALSE)
  fail("{message}")
}
