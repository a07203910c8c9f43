/* Dirichlet-multinomial counts. The coordinates are theta's and the log of phi.
 */

#include <float.h>

#include "mixture/concentrations-update.h"
#include "mixture/concentrations.h"
#include "mixture/dispersion.h"
#include "mixture/families.h"
#include "mixture/rare-categories.h"

static bool lay_out(mixture_spec *spec) {
  const size_t count = categories(spec);
  add_parameter(&spec->parameters,
                (parameter){"theta", 2, {spec->components, count}});
  add_parameter(&spec->parameters, (parameter){"phi", 1, {spec->components}});
  spec->size = count + 1;
  spec->dim = count;
  spec->state_size = ARRAYS * padded(count + 1) + padded(spec->features) + TILE;
  return count > 1 && spec->fact_count == count + spec->features + 1 &&
         are_starts(spec, count + 1);
}

static void read_coordinates(component self, const double *x) {
  const size_t count = categories(self.spec);
  simplex_read_coordinates(theta_of(self), x);
  self.state[count] = x[count - 1];
  set_rising_logs(self);
}

static void write_coordinates(component self, double *x) {
  const size_t count = categories(self.spec);
  simplex_write_coordinates(theta_of(self), x);
  x[count - 1] = self.state[count];
}

static void read_values(component self, const double *values) {
  for (size_t j = 0; j < self.spec->size; j++)
    self.state[j] = log(fmax(values[j], DBL_MIN));
  set_rising_logs(self);
}

static void write_values(component self, double *values) {
  for (size_t j = 0; j < self.spec->size; j++) values[j] = exp(self.state[j]);
}

static bool is_in_range(const mixture_spec *spec, const double *values) {
  return is_simplex(values, categories(spec)) && values[categories(spec)] > 0;
}

static double log_jacobian(const mixture_spec *spec, const double *x,
                           double *gradient) {
  gradient[spec->dim - 1] = 1;
  return simplex_log_jacobian(categories(spec), x, gradient) + x[spec->dim - 1];
}

static double log_prior(component self) {
  return simplex_log_prior(theta_of(self)) +
         log_phi_prior(self.state[categories(self.spec)]);
}

static void write_gradient(component self, const double *x, double *gradient) {
  const size_t count = categories(self.spec);
  const double *alpha = array_of(self, ALPHA);
  double *slopes = array_of(self, ARRAYS);
  want_all(self, true);
  feature_differences(self, alpha, true, slopes);
  double sum = log_phi_prior_slope(self.state[count]);
  for (size_t j = 0; j <= count; j++) {
    const size_t first = first_of(self.spec, j);
    sum += array_of(self, TABLES)[j] =
        alpha[j] * kernels()->dot(self.totals + first, slopes + first,
                                  features_of(self.spec, j));
  }
  gradient[count - 1] = sum;
  simplex_write_gradient(theta_of(self), x, gradient);
}

const mixture_family dirichlet_multinomial_family = {
    .name = "dirichlet_multinomial",
    .lay_out = lay_out,
    .read_values = read_values,
    .write_values = write_values,
    .read_coordinates = read_coordinates,
    .write_coordinates = write_coordinates,
    .is_in_range = is_in_range,
    .log_jacobian = log_jacobian,
    .log_prior = log_prior,
    .write_gradient = write_gradient,
    .fit = fit_concentrations,
    .reflect = reflect_concentrations,
    .new_collapsed = rare_categories_new,
    .move_collapsed = move_with_rare_categories,
    .feature_work = 40};
