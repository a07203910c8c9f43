#ifndef HMCFIT_MATH_VARIATES_H
#define HMCFIT_MATH_VARIATES_H

#include "math/rng.h"

/* With rate 1. Small shapes would underflow, so there is a version in logs. */
double rng_gamma(rng *self, double shape);
double rng_log_gamma(rng *self, double shape);

/* `trials` is a whole number. */
double rng_binomial(rng *self, double trials, double chance);

#endif
