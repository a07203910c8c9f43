#ifndef HMCFIT_MIXTURE_CONCENTRATIONS_H
#define HMCFIT_MIXTURE_CONCENTRATIONS_H

#include "math/matrix.h"
#include "mixture/family.h"
#include "mixture/simplex.h"

/* A Dirichlet-multinomial component, with concentrations alpha = phi theta. A
 * feature is one count above zero, in one category or in a row's total. The
 * facts are where each category's features start, then the totals', then their
 * end, and then each feature's count, which rise within a category. */

/* Category number `categories` stands for the rows' totals. */
static inline size_t categories(const mixture_spec *spec) {
  return spec->prior_size;
}

/* The state has the logs of theta and of phi, and then these arrays of the same
 * size, and then one with a place for every feature. */
enum {
  TABLES = 1,
  ALPHA,
  WANTED, /* 1 for each category that is being worked on, and otherwise 0 */
  BASE,
  LOG_TRIAL,
  TRIAL,
  FROM_SHAPE,
  FROM_RATE,
  TO_SHAPE,
  TO_RATE,
  SPARE,
  ARRAYS
};

static inline double *array_of(component self, size_t which) {
  return self.state + which * padded(categories(self.spec) + 1);
}

static inline size_t first_of(const mixture_spec *spec, size_t j) {
  return (size_t)(ptrdiff_t)spec->facts[j];
}

static inline size_t features_of(const mixture_spec *spec, size_t j) {
  return first_of(spec, j + 1) - first_of(spec, j);
}

static inline const double *counts_of(const mixture_spec *spec) {
  return spec->facts + categories(spec) + 2;
}

static inline simplex theta_of(component self) {
  return (simplex){self.state,
                   array_of(self, TABLES),
                   self.spec->prior,
                   categories(self.spec),
                   1,
                   1};
}

/* Sets the ALPHA array, whose last entry is phi. */
double *find_alphas(component self);

/* Makes every category WANTED, and the totals, or none. */
void want_all(component self, bool is_wanted);

/* Writes f(alpha + count) - f(alpha) for each feature of the WANTED categories,
 * which for the totals is taken away. f is the log of the gamma function, or
 * its slope. */
void feature_differences(component self, const double *alpha, bool is_slope,
                         double *out);

/* Those features' coefficients: the log of alpha (alpha + 1) ... (alpha + count
 * - 1). */
static inline void rising_logs(component self, const double *alpha,
                               double *out) {
  feature_differences(self, alpha, false, out);
}

/* Sets all of the coefficients from the state. */
void set_rising_logs(component self);

#endif
