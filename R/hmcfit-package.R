#' @section Vector instructions:
#' The C code runs on the widest of AVX-512, AVX2 and 128-bit vectors that the
#' processor has. Set the environment variable `HMCFIT_SIMD` to `"avx2"` or
#' `"baseline"` to hold it to a narrower path. Paths round differently, so a
#' seed repeats its draws only on the same path.
#' @keywords internal
#' @useDynLib hmcfit, .registration = TRUE
#' @importFrom rlang .data %||%
"_PACKAGE"

# Read before each job, so that a test can cover every path in one process.
choose_vector_path <- function() {
  limit <- tolower(Sys.getenv("HMCFIT_SIMD"))
  if (!limit %in% c("", "avx512", "avx2", "baseline")) {
    fail(c(
      "{.envvar HMCFIT_SIMD} is {.val {limit}}, which is not a vector path.",
      i = "Unset it, or use {.val avx512}, {.val avx2} or {.val baseline}."
    ))
  }
  .Call(ffi_choose_kernels, limit)
}
