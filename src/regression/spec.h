#ifndef HMCFIT_REGRESSION_SPEC_H
#define HMCFIT_REGRESSION_SPEC_H

#include "math/matrix.h"
#include "regression/shrinkage.h"

/* Gaussian regression with the coefficients integrated out. R has standardised
 * the data, projected out the columns with flat priors, and cut tall data down
 * to as many rows as it has columns, so `observations` counts the degrees of
 * freedom left.
 *
 * The coordinates are the flat coefficients (whitened given the rest), each
 * beta over its prior sd, and the logs of lambda, tau, sigma and the slab's c.
 */
typedef struct {
  matrix x;
  const double *y; /* padded like a column of x */
  double observations;
  scale_prior prior;
  coefficient_layout layout;
  /* The flat coefficients are base + by_beta' beta + sigma by_noise' noise. */
  const double *flat_base, *flat_by_beta, *flat_by_noise;
} sparse_spec;

#endif
