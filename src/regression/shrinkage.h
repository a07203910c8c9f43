#ifndef HMCFIT_REGRESSION_SHRINKAGE_H
#define HMCFIT_REGRESSION_SHRINKAGE_H

#include <math.h>
#include <stdbool.h>

#include "model.h"
#include "regression/priors.h"

/* What both samplers of a regression share: the prior of its scales, and where
 * its coefficients go among the outputs. */

enum { TAU, SIGMA, SLAB, GLOBALS };

typedef struct {
  local_prior local;
  double global_scale;
  bool scale_follows_sigma;
  /* If finite, tau^2 is inverse-gamma with these degrees of freedom, in place
   * of tau being half-Cauchy. */
  double global_df;
  double slab_scale, slab_df; /* the scale is infinite if there is no slab */
  double sigma_scale; /* of its half-normal; infinite for a flat prior */
  bool jeffreys;
} scale_prior;

/* The log prior of the logs of the global scales; it overwrites `slope`. */
double global_prior(const scale_prior *prior, const double *scale,
                    double *slope);

/* The prior variance of a beta. */
static inline double prior_variance(const double *scale, double lambda) {
  const double plain = scale[TAU] * lambda * scale[TAU] * lambda;
  if (isinf(scale[SLAB])) return plain;
  return 1 / (1 / plain + 1 / (scale[SLAB] * scale[SLAB]));
}

/* The first outputs are any intercept, the coefficients and the lambdas, in the
 * units of the data. */
typedef struct {
  const char *intercept_name, *coefficient_name;
  size_t coefficients, lambdas, flats; /* the first counts the intercept */
  const double *blank; /* what outputs that are not sampled hold */
  const int *beta_at, *flat_at;
  const double *beta_unit;
  double y_unit;
} coefficient_layout;

/* Those, and then tau. */
parameter_list coefficient_parameters(const coefficient_layout *layout);

/* Writes the penalised coefficients, their lambdas and the blanks. */
void write_penalised(const coefficient_layout *layout, const double *beta,
                     const double *lambda, size_t count, double *outputs);

/* The reverse. Coefficients are held relative to the scales, so a start for any
 * of them needs all of both. Returns 0 if one is given, and NaN otherwise, for
 * filling in what is missing. */
double read_penalised(const coefficient_layout *layout, const double *outputs,
                      size_t count, double *beta, double *lambda);

static inline double given_or(double value, double otherwise) {
  return isnan(value) ? otherwise : value;
}

#endif
