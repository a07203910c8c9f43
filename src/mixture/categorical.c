/* Latent classes: each item's answers have their own probabilities, with a
 * Dirichlet prior. A feature is one answer to one item, and its coefficient the
 * log of that probability. The facts are where each item's features start, and
 * then their end. A multinomial is the same with one item, answered many times.
 */

#include <float.h>

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/families.h"
#include "mixture/simplex.h"

static size_t items(const mixture_spec *spec) {
  return spec->fact_count - 1;
}

static bool lay_out(mixture_spec *spec) {
  if (spec->fact_count < 2 || !are_starts(spec, items(spec))) return false;
  for (size_t i = 0; i < items(spec); i++) {
    if (spec->facts[i + 1] < spec->facts[i] + 2) return false;
  }
  spec->size = spec->features - 1;
  spec->dim = spec->size - items(spec);
  spec->state_size = padded(spec->size);
  add_parameter(&spec->parameters,
                (parameter){"theta", 2, {spec->components, spec->size}});
  return spec->prior_size == spec->size;
}

static size_t first_of(const mixture_spec *spec, size_t item) {
  return (size_t)(ptrdiff_t)spec->facts[item];
}

static size_t answers(const mixture_spec *spec, size_t item) {
  return first_of(spec, item + 1) - first_of(spec, item);
}

/* Where an item's coordinates start. */
static size_t place_of(const mixture_spec *spec, size_t item) {
  return first_of(spec, item) - item;
}

static simplex theta_of(component self, size_t item) {
  const size_t first = first_of(self.spec, item);
  return (simplex){self.coefficients + first,
                   self.totals + first,
                   self.spec->prior + first,
                   answers(self.spec, item),
                   1,
                   1};
}

/* A probability that underflowed must not turn a zero count into NaN. */
static void read_values(component self, const double *values) {
  const size_t size = self.spec->size;
  copy_vector(self.state, values, size);
  kernels()->take_logs(self.state, size, DBL_MIN);
  copy_vector(self.coefficients, self.state, size);
}

static void write_values(component self, double *values) {
  kernels()->multiply(values, 1, self.coefficients, NULL, self.spec->size);
  kernels()->exponentiate(values, self.spec->size);
}

static void read_coordinates(component self, const double *x) {
  for (size_t i = 0; i < items(self.spec); i++)
    simplex_read_coordinates(theta_of(self, i), x + place_of(self.spec, i));
}

static void write_coordinates(component self, double *x) {
  for (size_t i = 0; i < items(self.spec); i++)
    simplex_write_coordinates(theta_of(self, i), x + place_of(self.spec, i));
}

static bool is_in_range(const mixture_spec *spec, const double *values) {
  bool holds = true;
  for (size_t i = 0; i < items(spec); i++)
    holds &= is_simplex(values + first_of(spec, i), answers(spec, i));
  return holds;
}

static double log_jacobian(const mixture_spec *spec, const double *x,
                           double *gradient) {
  double total = 0;
  for (size_t i = 0; i < items(spec); i++)
    total += simplex_log_jacobian(answers(spec, i), x + place_of(spec, i),
                                  gradient + place_of(spec, i));
  return total;
}

static double log_prior(component self) {
  return kernels()->dot(self.spec->prior, self.coefficients, self.spec->size);
}

static void write_gradient(component self, const double *x, double *gradient) {
  for (size_t i = 0; i < items(self.spec); i++)
    simplex_write_gradient(theta_of(self, i), x + place_of(self.spec, i),
                           gradient + place_of(self.spec, i));
}

static void list_sets(const mixture_spec *spec, size_t first, dirichlets *to) {
  for (size_t i = 0; i < items(spec); i++)
    to->sets[to->set_count++] =
        (dirichlet_set){first + first_of(spec, i), answers(spec, i)};
}

const mixture_family categorical_family = {.name = "categorical",
                                           .lay_out = lay_out,
                                           .read_values = read_values,
                                           .write_values = write_values,
                                           .read_coordinates = read_coordinates,
                                           .write_coordinates =
                                               write_coordinates,
                                           .is_in_range = is_in_range,
                                           .log_jacobian = log_jacobian,
                                           .log_prior = log_prior,
                                           .write_gradient = write_gradient,
                                           .list_sets = list_sets,
                                           .feature_work = 25};
