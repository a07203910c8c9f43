#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "ffi/ffi.h"
#include "runtime/system-memory.h"

enum { CACHE_LINE = 64, SURELY_SMALL = 1 << 24 };

SEXP ffi_usable_memory(SEXP options) {
  return Rf_ScalarReal(usable_memory(text_field(options, "root")));
}

/* Some systems promise memory that they lack, and kill the process that uses
 * it. */
static void check_size(double bytes) {
  if (bytes < SURELY_SMALL ||
      bytes < fmin(usable_memory(""), (double)R_XLEN_T_MAX))
    return;
  fail("This job needs a block of %.3g GB, which is more memory than "
       "there is. Make it smaller.",
       bytes / 1e9);
}

void *call_alloc(size_t count, size_t size) {
  check_size((double)count * (double)size);
  const size_t bytes = count * size + 3 * (size_t)CACHE_LINE;
  char *block = R_alloc(bytes, 1);
  prefer_huge_pages(block, bytes);
  memset(block, 0, bytes);
  return block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE);
}

SEXP new_array(const size_t *dims, size_t rank) {
  SEXP shape = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)rank));
  double size = 1;
  for (size_t i = 0; i < rank; i++) {
    require(dims[i] <= INT_MAX, "size");
    INTEGER(shape)[i] = (int)dims[i];
    size *= (double)dims[i];
  }
  check_size(size * sizeof(double));
  SEXP array = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)size));
  prefer_huge_pages(REAL(array), (size_t)size * sizeof(double));
  if (rank > 1) Rf_setAttrib(array, R_DimSymbol, shape);
  UNPROTECT(2);
  return array;
}

SEXP ffi_unfilled_array(SEXP options) {
  const size_t rank = length_of(field(options, "dim"));
  const int *given = index_field(options, "dim", rank, (size_t)INT_MAX + 1);
  size_t *dims = NEW(size_t, rank);
  for (size_t i = 0; i < rank; i++) dims[i] = (size_t)given[i];
  return new_array(dims, rank);
}

double *add_array(SEXP list, R_xlen_t index, const size_t *dims, size_t rank) {
  return REAL(SET_VECTOR_ELT(list, index, new_array(dims, rank)));
}
