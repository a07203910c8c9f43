#ifndef HMCFIT_MATH_MATRIX_H
#define HMCFIT_MATH_MATRIX_H

#include "math/kernels.h"
#include "math/scalar.h"

/* Column-major matrices whose columns are padded with zeros to whole tiles. R's
 * BLAS is not used: it may be the slow reference build, or start threads inside
 * ours. */

static inline size_t padded(size_t count) {
  return round_up(count, TILE);
}

/* A zeroed matrix, and a copy of an unpadded one. */
matrix matrix_new(size_t rows, size_t columns);
matrix matrix_from(const double *values, size_t rows, size_t columns);

static inline matrix first_columns(const matrix *self, size_t count) {
  return (matrix){self->values, self->rows, count, self->stride};
}

void matrix_zero(const matrix *self);

/* Solves L x = b or L' x = b in place, where L is a Cholesky factor. */
void solve_lower(const matrix *factor, double *x);
void solve_upper(const matrix *factor, double *x);

/* Sets `inverse` to that of L L'. `root` is scratch of the same size. */
void invert_factored(const matrix *factor, const matrix *root,
                     const matrix *inverse);

/* Half the log determinant of L L'. */
double half_log_determinant(const matrix *factor);

#endif
