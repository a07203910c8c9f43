#include "ffi.h"
#include "posterior/sort.h"

/* The rank of each of `columns` within each of `rows` of the draws, largest
 * first, as one chain. */
SEXP ffi_rank_draws(SEXP draws, SEXP options) {
  const draws_view from = view_draws(draws);
  const size_t rows = length_of(field(options, "rows"));
  const size_t columns = length_of(field(options, "columns"));
  const int *row = index_field(options, "rows", rows, from.count);
  const int *column = index_field(options, "columns", columns, from.variables);
  double *values = NEW(double, columns);
  ranked *sorted = NEW(ranked, columns), *spare = NEW(ranked, columns);
  SEXP holder = PROTECT(Rf_allocVector(VECSXP, 1));
  double *ranks = add_array(holder, 0, (size_t[]){rows, 1, columns}, 3);
  for (size_t r = 0; r < rows; r++) {
    for (size_t c = 0; c < columns; c++) {
      values[c] = from.values[(size_t)column[c] * from.count + (size_t)row[r]];
      require(R_FINITE(values[c]), "draws");
    }
    sort_values(values, columns, sorted, spare);
    for (size_t c = 0; c < columns; c++) {
      ranks[sorted[c].index * rows + r] = (double)(columns - c);
    }
    R_CheckUserInterrupt();
  }
  UNPROTECT(1);
  return VECTOR_ELT(holder, 0);
}
