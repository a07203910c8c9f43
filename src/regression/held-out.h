#ifndef HMCFIT_REGRESSION_HELD_OUT_H
#define HMCFIT_REGRESSION_HELD_OUT_H

#include "math/kernels.h"

/* Leaving a row out of a Gaussian regression, given each draw's scales and with
 * the coefficients integrated out. Then y over sigma has covariance
 *   I + x diag(variances) x' + small * shared,
 * and with P its inverse, row i's held-out residual is (P y)[i] / P[i, i], and
 * its variance 1 / P[i, i]. All matrices are unpadded. */
typedef struct {
  matrix x, variances; /* the second has a column a draw */
  const double *y;
  const double *shared,
      *small; /* a square matrix, and its factor in each draw; or NULL */
} held_out_spec;

/* Both have a column a draw. */
void held_out_residuals(const held_out_spec *spec, size_t threads,
                        double *residuals, double *precisions);

/* Column i of `fitted` gets the fitted values without row i, averaged over the
 * draws with row i of `weights`. */
void held_out_fits(const held_out_spec *spec, const matrix *weights,
                   size_t threads, double *fitted);

#endif
