#ifndef HMCFIT_REGRESSION_KERNELS_H
#define HMCFIT_REGRESSION_KERNELS_H

#include <stddef.h>

#include "runtime/dispatch.h"

/* The rows of a regression, padded to whole tiles with weights of zero. */
typedef struct {
  size_t count;
  const double *y, *weight;
  const double *spread; /* see glm-small.h */
} response;

/* Each returns the weighted log likelihood at the linear predictor `eta`, less
 * the terms that do not depend on it, and writes its derivatives to `score`.
 * A binomial's y is the share of successes, and its weight counts the trials.
 */
typedef double (*row_scorer)(const response *rows, const double *dispersion,
                             const double *eta, double *score);

typedef struct {
  row_scorer gaussian, small_effects, student, binomial, bernoulli, poisson,
      negative_binomial;
} family_kernel_table;

DECLARE_KERNELS(family_kernel_table, family_kernels)

#endif
