#include "ffi/ffi.h"
#include "math/sort.h"
#include "math/vector.h"

/* Some `columns` of the draws as a matrix, and only some `rows` if those are
 * given. */
SEXP ffi_take_draws(SEXP draws, SEXP options) {
  const draws_view from = view_draws(draws);
  const bool whole = Rf_isNull(field(options, "rows"));
  const size_t rows = whole ? from.count : length_of(field(options, "rows"));
  const size_t columns = length_of(field(options, "columns"));
  const int *row =
      whole ? NULL : index_field(options, "rows", rows, from.count);
  const int *column = index_field(options, "columns", columns, from.variables);
  SEXP result = new_array((size_t[]){rows, columns}, 2);
  double *to = REAL(result);
  for (size_t c = 0; c < columns; c++, to += rows) {
    const double *values = from.values + (size_t)column[c] * from.count;
    if (whole) copy_vector(to, values, rows);
    for (size_t r = 0; !whole && r < rows; r++) to[r] = values[row[r]];
  }
  return result;
}

/* A list of the consecutive stretches of `x` that are `size` long. */
SEXP ffi_split_draws(SEXP x, SEXP options) {
  const size_t size = count_field(options, "size");
  require(TYPEOF(x) == REALSXP && size > 0, "draws");
  const size_t count = length_of(x) / size;
  SEXP result = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++) {
    copy_vector(add_array(result, (R_xlen_t)i, &size, 1), REAL_RO(x) + i * size,
                size);
  }
  UNPROTECT(1);
  return result;
}

SEXP ffi_rank_rows(SEXP x) {
  const matrix from = view_matrix(x);
  for (size_t i = 0; i < length_of(x); i++)
    require(isfinite(from.values[i]), "draws");
  SEXP result = PROTECT(new_array((size_t[]){from.rows, from.columns}, 2));
  rank_rows(from.values, from.rows, from.columns, REAL(result));
  UNPROTECT(1);
  return result;
}
