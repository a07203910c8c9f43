#' @section Vector instructions:
#' The C code runs on the widest of AVX-512, AVX2 and 128-bit vectors that the
#' processor has. Set the environment variable `HMCFIT_SIMD` to `"avx2"` or
#' `"baseline"` to hold it to a narrower path. Paths round differently, so a
#' seed repeats its draws only on the same path.
#' @section Limits:
#' Input past one of these is refused before any sampling.
#'
#' | What | At most |
#' |---|---|
#' | Draws and predictions | half of the memory (see [sampler_arguments]) |
#' | Chains | 1,000 |
#' | Text in a file (a compressed one is read that far) | 2 GB |
#' | Size of a label, or of a regression's column | 1e100 |
#' | Tries expected in [simulate_judge()] | 200 million |
#' | Cells times draws in a whole judge's predictions | 200 billion |
#' | Users in [compare_users()] | 1,000 |
#' | Components of a mixture | 100 |
#' | A mixture's counts | 1e12 |
#' | Variables with a full covariance, or answers to one item | 100 |
#'
#' A judge may have more than 2^31 cells, since only recorded ones are held.
#' @keywords internal
#' @useDynLib hmcfit, .registration = TRUE
#' @importFrom rlang .data %||% %|%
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
