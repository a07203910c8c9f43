#ifndef HMCFIT_REGRESSION_SPEC_H
#define HMCFIT_REGRESSION_SPEC_H

#include "math/matrix.h"
#include "regression/priors.h"

/* Regression with a shrinkage prior. R has standardised the data, projected out
 * the columns with flat priors, and cut tall data down to as many rows as it
 * has columns, so `observations` counts the degrees of freedom left.
 *
 * The coordinates are the flat coefficients (whitened given the rest), each
 * beta over its prior sd, and the logs of lambda, tau, sigma and the slab's c.
 */
typedef struct {
  matrix x;
  const double *y; /* padded like a column of x */
  double observations;

  local_prior prior;
  double global_scale, global_limit; /* the limit may be infinite */
  bool scale_follows_sigma;
  double slab_scale, slab_df; /* the scale is infinite if there is no slab */
  double sigma_scale; /* of its half-normal; infinite for a flat prior */
  bool jeffreys;

  /* Outputs are alpha and beta, lambda, and the global scales, in the units of
   * the data. The flat ones are base + by_beta' beta + sigma by_noise' noise.
   */
  size_t coefficients, lambdas, flats;
  const double *blank; /* what outputs that are not sampled hold */
  const int *beta_at, *flat_at;
  const double *beta_unit, *flat_base, *flat_by_beta, *flat_by_noise;
  double y_unit;
} sparse_spec;

#endif
