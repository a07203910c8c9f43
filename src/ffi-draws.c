#include "ffi.h"
#include "math/vector.h"
#include "posterior/sort.h"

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

/* The rank of each column within each row of a matrix, largest first. */
SEXP ffi_rank_rows(SEXP x) {
  require(TYPEOF(x) == REALSXP && Rf_isMatrix(x), "draws");
  const size_t rows = (size_t)Rf_nrows(x), columns = (size_t)Rf_ncols(x);
  const double *from = REAL_RO(x);
  double *values = NEW(double, columns);
  ranked *sorted = NEW(ranked, columns), *spare = NEW(ranked, columns);
  SEXP result = PROTECT(new_array((size_t[]){rows, columns}, 2));
  double *ranks = REAL(result);
  for (size_t r = 0; r < rows; r++) {
    for (size_t c = 0; c < columns; c++) {
      values[c] = from[c * rows + r];
      require(isfinite(values[c]), "draws");
    }
    sort_values(values, columns, sorted, spare);
    for (size_t c = 0; c < columns; c++)
      ranks[sorted[c].index * rows + r] = (double)(columns - c);
    R_CheckUserInterrupt();
  }
  UNPROTECT(1);
  return result;
}
