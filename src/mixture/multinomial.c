/* Multinomial counts, with a Dirichlet prior. The features are the counts, and
 * their coefficients the logs of theta. */

#include <float.h>

#include "math/matrix.h"
#include "math/scalar.h"
#include "mixture/families.h"
#include "mixture/simplex.h"

static bool lay_out(mixture_spec *spec) {
  spec->size = spec->features - 1;
  spec->dim = spec->size - 1;
  add_parameter(&spec->parameters,
                (parameter){"theta", 2, {spec->components, spec->size}});
  return spec->size > 1 && spec->prior_size == spec->size;
}

static simplex theta_of(component self) {
  return (simplex){self.coefficients, self.totals, self.spec->prior,
                   self.spec->size,   1,           1};
}

/* A probability that underflowed must not turn a zero count into NaN. Padding
 * is set to 1, so that its log stays 0. */
static void read_values(component self, const double *values) {
  const size_t size = self.spec->size;
  for (size_t i = 0; i < padded(size); i++)
    self.coefficients[i] = i < size ? values[i] : 1;
  kernels()->take_logs(self.coefficients, padded(size), DBL_MIN);
}

static void write_values(component self, double *values) {
  for (size_t i = 0; i < self.spec->size; i++)
    values[i] = exp(self.coefficients[i]);
}

static void read_coordinates(component self, const double *x) {
  simplex_read_coordinates(theta_of(self), x);
}

static void write_coordinates(component self, double *x) {
  simplex_write_coordinates(theta_of(self), x);
}

static bool is_in_range(const mixture_spec *spec, const double *values) {
  return is_simplex(values, spec->size);
}

static double log_jacobian(const mixture_spec *spec, const double *x,
                           double *gradient) {
  return simplex_log_jacobian(spec->size, x, gradient);
}

static double log_prior(component self) {
  return simplex_log_prior(theta_of(self));
}

static void write_gradient(component self, const double *x, double *gradient) {
  simplex_write_gradient(theta_of(self), x, gradient);
}

static void fit(component self, rng *random) {
  simplex_fit(theta_of(self), random);
}

static void reflect(component self, rng *random) {
  simplex_reflect(theta_of(self), random);
}

static double best_log_likelihood(const mixture_spec *spec,
                                  const double *features) {
  double sum = 0, total = 0;
  for (size_t i = 0; i < spec->size; i++) {
    sum += features[i] * log(fmax(features[i], 1));
    total += features[i];
  }
  return sum - total * log(fmax(total, 1));
}

const mixture_family multinomial_family = {
    .name = "multinomial",
    .lay_out = lay_out,
    .read_values = read_values,
    .write_values = write_values,
    .read_coordinates = read_coordinates,
    .write_coordinates = write_coordinates,
    .is_in_range = is_in_range,
    .log_jacobian = log_jacobian,
    .log_prior = log_prior,
    .write_gradient = write_gradient,
    .fit = fit,
    .reflect = reflect,
    .best_log_likelihood = best_log_likelihood};
