#include "ffi.h"
#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"

enum { DEPTH = 64, BLOCK = 256 };

static matrix view_matrix(SEXP x) {
  require(TYPEOF(x) == REALSXP && Rf_isMatrix(x), "matrix");
  const size_t rows = (size_t)Rf_nrows(x);
  return (matrix){(double *)REAL_RO(x), rows, (size_t)Rf_ncols(x), rows};
}

/* Each column's mean, and its root mean square about that; NaN if the column
 * has a value that is not finite. */
SEXP ffi_column_moments(SEXP x) {
  const matrix from = view_matrix(x);
  require(from.rows > 0, "matrix");
  double *scratch = NEW(double, from.rows);
  SEXP result = Rf_allocMatrix(REALSXP, 2, (int)from.columns);
  for (size_t j = 0; j < from.columns; j++) {
    copy_vector(scratch, column(&from, j), from.rows);
    REAL(result)[2 * j] = kernels->centre(scratch, from.rows);
    REAL(result)
    [2 * j + 1] =
        sqrt(kernels->dot(scratch, scratch, from.rows) / (double)from.rows);
  }
  return result;
}

/* The cross product of cbind(x, y), less `centre` from each column. */
SEXP ffi_centred_gram(SEXP list) {
  const matrix x = view_matrix(field(list, "x"));
  const size_t size = x.columns + 1;
  const double *y = real_field(list, "y", x.rows);
  const double *centre = real_field(list, "centre", size);
  const matrix sum = matrix_new(size, size);
  matrix panel = matrix_new(size, DEPTH);
  for (size_t first = 0; first < x.rows; first += DEPTH) {
    panel.columns = smaller(DEPTH, x.rows - first);
    for (size_t j = 0; j < size; j++) {
      const double *from = (j < x.columns ? column(&x, j) : y) + first;
      for (size_t i = 0; i < panel.columns; i++)
        column(&panel, i)[j] = from[i] - centre[j];
    }
    kernels->add_outer_product(&sum, &panel, &panel);
    R_CheckUserInterrupt();
  }
  SEXP result = Rf_allocMatrix(REALSXP, (int)size, (int)size);
  double *gram = REAL(result);
  for (size_t j = 0; j < size; j++) {
    for (size_t i = j; i < size; i++) {
      gram[j * size + i] = gram[i * size + j] = column(&sum, j)[i];
    }
  }
  return result;
}

static void copy_block(matrix *to, const matrix *from, size_t row,
                       size_t first) {
  to->rows = smaller(BLOCK, from->rows - row);
  to->columns = smaller(DEPTH, from->columns - first);
  for (size_t k = 0; k < to->columns; k++) {
    copy_vector(column(to, k), column(from, first + k) + row, to->rows);
  }
}

/* a %*% t(b) */
SEXP ffi_product(SEXP left, SEXP right) {
  const matrix a = view_matrix(left), b = view_matrix(right);
  require(a.columns == b.columns, "matrix");
  /* The odd tile keeps columns from sharing cache sets. */
  matrix from_a = matrix_new(BLOCK + TILE, DEPTH),
         from_b = matrix_new(BLOCK + TILE, DEPTH);
  const matrix sum = matrix_new(BLOCK + TILE, BLOCK);
  SEXP result = PROTECT(new_array((size_t[]){a.rows, b.rows}, 2));
  const matrix out = view_matrix(result);
  for (size_t j = 0; j < b.rows; j += BLOCK) {
    for (size_t i = 0; i < a.rows; i += BLOCK) {
      matrix_zero(&sum);
      for (size_t k = 0; k < a.columns; k += DEPTH) {
        copy_block(&from_a, &a, i, k);
        copy_block(&from_b, &b, j, k);
        kernels->add_outer_product(&sum, &from_a, &from_b);
      }
      for (size_t c = 0; c < smaller(BLOCK, b.rows - j); c++) {
        copy_vector(column(&out, j + c) + i, column(&sum, c),
                    smaller(BLOCK, a.rows - i));
      }
      R_CheckUserInterrupt();
    }
  }
  UNPROTECT(1);
  return result;
}
