#ifndef HMCFIT_MATH_PRODUCTS_H
#define HMCFIT_MATH_PRODUCTS_H

#include "math/kernels.h"

/* Work on whole, unpadded matrices. These allocate and watch for Ctrl-C, so
 * they run on the main thread. */

/* Writes each column's mean, and its root mean square about that; NaN if the
 * column has a value that is not finite. */
void column_moments(const matrix *x, double *moments);

/* The cross product of x with y as a last column, less `centre` from each. */
void centred_gram(const matrix *x, const double *y, const double *centre,
                  double *gram);

/* out = a b' */
void outer_product(const matrix *a, const matrix *b, const matrix *out);

#endif
