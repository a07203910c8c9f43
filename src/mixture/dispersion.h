#ifndef HMCFIT_MIXTURE_DISPERSION_H
#define HMCFIT_MIXTURE_DISPERSION_H

#include <math.h>

/* The count families' phi grows as they near the Poisson or the multinomial.
 * One over its root is exponential, which shrinks it that way. */

enum { SPREAD_RATE = 4 };

/* Past this, log_gamma() has no digits left. */
static const double LARGEST_LOG_PHI = 21;

static inline double log_phi_prior(double log_phi) {
  return log_phi < LARGEST_LOG_PHI
             ? -SPREAD_RATE * exp(-log_phi / 2) - log_phi / 2
             : -INFINITY;
}

static inline double log_phi_prior_slope(double log_phi) {
  return (SPREAD_RATE * exp(-log_phi / 2) - 1) / 2;
}

#endif
