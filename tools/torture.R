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
  if (tortured[[kind]] > 2) {
    return(base::.Call(entry, ...))
  }
  arguments <- lapply(list(...), spared)
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  do.call(base::.Call, c(list(entry), arguments), quote = TRUE)
}

# R code that C calls back would take hours. One collection does as well.
spared <- function(argument) {
  if (!is.function(argument)) {
    return(argument)
  }
  function(...) {
    before <- gctorture(FALSE)
    on.exit(gctorture(before))
    gc()
    argument(...)
  }
}

# Building a message under torture would take minutes.
fail_from_c <- function(message) {
  gctorture(FALSE)
  fail("{message}")
}
