#ifndef HMCFIT_MATH_SQUARE_MATRIX_H
#define HMCFIT_MATH_SQUARE_MATRIX_H

#include <stddef.h>

/* Unpadded, column-major square matrices of any small `size`. */

/* Leaves the lower Cholesky factor, with zeros above it. It reads the lower
 * triangle, and gives NaN unless `a` is positive definite. */
void square_cholesky(double *a, size_t size);

/* out = L L', or its inverse, for a lower triangular L. The second spoils L. */
void square_from_root(const double *root, size_t size, double *out);
void square_inverse_from_root(double *root, size_t size, double *out);

#endif
