# Asking the system for more memory than it has can get R killed, so large
# results are sized first.

memory_limit <- function() {
  limit <- getOption("hmcfit.memory_limit") %||%
    (usable_memory() / 2)
  check_number(limit, 1, infinite = TRUE, arg = "hmcfit.memory_limit")
}

usable_memory <- function(root = "") {
  .Call(ffi_usable_memory, list(root = root))
}

check_memory <- function(bytes, remedy, env = parent.frame()) {
  if (bytes <= memory_limit()) {
    return(invisible())
  }
  fail(
    c(
      sprintf(
        "This would take %s, over the limit of %s.",
        show_bytes(bytes),
        show_bytes(memory_limit())
      ),
      i = remedy,
      i = "The limit is half of the memory that R may use, or the option
           {.code hmcfit.memory_limit}, in bytes."
    ),
    env
  )
}

show_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), "auto", standard = "SI")
}

# Quicker to fill than R's own, if it is large. The caller must fill all of it.
unfilled_array <- function(...) {
  .Call(ffi_unfilled_array, list(dim = as.integer(c(...))))
}

# R grows its heap a little at a time, with a full collection at each step. One
# untouched block makes it grow at once, for a result made of many small parts.
reserve_heap <- function(rows, columns) {
  unfilled_array(rows, columns)
  invisible()
}
