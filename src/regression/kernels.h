#ifndef HMCFIT_REGRESSION_KERNELS_H
#define HMCFIT_REGRESSION_KERNELS_H

#include <stddef.h>

#include "runtime/dispatch.h"

/* The rows of a regression, padded to whole tiles with weights of zero. */
typedef struct {
  size_t count;
  const double *y, *weight;
  const double *spread, *factor_spread; /* see glm-small.h */
  size_t factors;
} response;

/* Each returns the weighted log likelihood at the linear predictor `eta`, less
 * the terms that do not depend on it, and writes its derivatives to `score`.
 * A binomial's y is the share of successes, and its weight counts the trials.
 */
typedef double (*row_scorer)(const response *rows, const double *dispersion,
                             const double *eta, double *score);

/* A copy of x in single precision, in which a vector holds twice the rows. Its
 * columns are padded with zeros to a whole number of the widest vectors. */
typedef struct {
  const float *values;
  size_t rows, stride;
} rough_matrix;

/* See glm-joint.h. `kappa` is the prior's share of a beta's precision. */
typedef struct {
  size_t count;
  double *lambda, *information, *sd, *kappa;
} shrunken_columns;

typedef struct {
  row_scorer gaussian, small_effects, student, binomial, bernoulli, poisson,
      negative_binomial;
  /* y += a x and x = a' y, for the `listed` columns. y is as long as a's
   * stride, and the rest of x's last tile may be written. */
  void (*add_listed)(double *y, const rough_matrix *a, const size_t *listed,
                     size_t count, const double *x);
  void (*dot_listed)(double *x, const rough_matrix *a, const size_t *listed,
                     size_t count, const double *y);
  /* Sets each sd and kappa. `slab` is one over the square of its scale. */
  void (*find_shrinkage)(const shrunken_columns *self, double tau, double slab);
  /* `by_z` comes holding the likelihood's slopes by beta. Every result also has
   * those of z's prior, which is normal with precision kappa. */
  void (*pull_back_shrinkage)(const shrunken_columns *self, const double *z,
                              double slab, double *by_z, double *by_log_lambda,
                              double *by_log_slab);
} regression_kernel_table;

DECLARE_KERNELS(regression_kernel_table, regression_kernels)

#endif
