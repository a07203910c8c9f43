#ifndef HMCFIT_MATH_VARIATES_H
#define HMCFIT_MATH_VARIATES_H

#include "math/rng.h"

/* With rate 1. Small shapes would underflow, so there is a version in logs. */
double rng_gamma(rng *self, double shape);
double rng_log_gamma(rng *self, double shape);

/* A gamma variate and its log. The variate may have underflowed. */
typedef struct {
  double value, log;
} gamma_draw;

/* A move that leaves the gamma distribution invariant, and usually ends on the
 * far side of its centre from exp(log_from). */
gamma_draw rng_reflect_gamma(rng *self, double shape, double log_from);

/* `trials` is a whole number. */
double rng_binomial(rng *self, double trials, double chance);

#endif
