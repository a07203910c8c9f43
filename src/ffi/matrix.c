#include "ffi/ffi.h"
#include "math/products.h"

SEXP ffi_column_moments(SEXP x) {
  const matrix from = view_matrix(x);
  require(from.rows > 0, "matrix");
  SEXP result = PROTECT(new_array((size_t[]){2, from.columns}, 2));
  column_moments(&from, REAL(result));
  UNPROTECT(1);
  return result;
}

SEXP ffi_centred_gram(SEXP list) {
  const matrix x = view_matrix(field(list, "x"));
  const size_t size = x.columns + 1;
  SEXP result = PROTECT(new_array((size_t[]){size, size}, 2));
  centred_gram(&x, real_field(list, "y", x.rows),
               real_field(list, "centre", size), REAL(result));
  UNPROTECT(1);
  return result;
}

SEXP ffi_product(SEXP left, SEXP right) {
  const matrix a = view_matrix(left), b = view_matrix(right);
  require(a.columns == b.columns, "matrix");
  SEXP result = PROTECT(new_array((size_t[]){a.rows, b.rows}, 2));
  const matrix out = view_matrix(result);
  outer_product(&a, &b, &out);
  UNPROTECT(1);
  return result;
}
