#include "mixture/components.h"

#include <float.h>

#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/simplex.h"

component component_at(const mixture_view *view, size_t k) {
  return (component){&view->data->spec, column(&view->coefficients, k),
                     column(&view->states, k), column(&view->totals, k)};
}

static simplex weights_of(const mixture_view *view) {
  const mixture_spec *spec = &view->data->spec;
  const size_t last = spec->features - 1;
  return (simplex){view->coefficients.values + last,
                   view->totals.values + last,
                   &spec->prior_pi,
                   spec->components,
                   view->totals.stride,
                   0};
}

void read_coordinates(const mixture_view *view, const double *x) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++, x += spec->dim)
    spec->family->read_coordinates(component_at(view, k), x);
  simplex_read_coordinates(weights_of(view), x);
}

void write_coordinates(const mixture_view *view, double *x) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++, x += spec->dim)
    spec->family->write_coordinates(component_at(view, k), x);
  simplex_write_coordinates(weights_of(view), x);
}

/* Returns how many were not given. */
static size_t gather_values(const mixture_view *view, size_t k,
                            const double *outputs, size_t stride) {
  const mixture_spec *spec = &view->data->spec;
  size_t missing = 0;
  for (size_t i = 0; i < spec->size; i++) {
    view->values[i] = outputs[(i * spec->components + k) * stride];
    missing += isnan(view->values[i]) != 0;
  }
  return missing;
}

void read_outputs(const mixture_view *view, const double *outputs,
                  size_t stride) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++) {
    gather_values(view, k, outputs, stride);
    spec->family->read_values(component_at(view, k), view->values);
    const double weight = outputs[(spec->size * spec->components + k) * stride];
    column(&view->coefficients, k)[spec->features - 1] =
        log(weight < DBL_MIN ? DBL_MIN : weight);
  }
}

void write_outputs(const mixture_view *view, double *outputs) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++) {
    spec->family->write_values(component_at(view, k), view->values);
    for (size_t i = 0; i < spec->size; i++)
      outputs[i * spec->components + k] = view->values[i];
    outputs[spec->size * spec->components + k] =
        exp(column(&view->coefficients, k)[spec->features - 1]);
  }
}

const char *unconstrain_outputs(const mixture_view *view, const double *outputs,
                                double *x) {
  static const char out_of_range[] =
      "a value outside its parameter's range. Scales must be above 0, and each "
      "set of probabilities must sum to 1";
  const mixture_spec *spec = &view->data->spec;
  const double *weights = outputs + spec->size * spec->components;
  if (!isnan(*weights) && !is_simplex(weights, spec->components))
    return out_of_range;
  read_outputs(view, outputs, 1);
  write_coordinates(view, x);
  for (size_t k = 0; k < spec->components; k++) {
    const size_t missing = gather_values(view, k, outputs, 1);
    if (missing % spec->size > 0)
      return "only some of the components' parameters. Give all of them, or "
             "none";
    if (!missing && (!spec->family->is_in_range(spec, view->values) ||
                     isnan(kernels()->dot(x + k * spec->dim, x + k * spec->dim,
                                          spec->dim))))
      return out_of_range;
    for (size_t i = 0; missing && i < spec->dim; i++)
      x[k * spec->dim + i] = NAN;
  }
  return NULL;
}

double coordinates_log_jacobian(const mixture_spec *spec, const double *x,
                                double *gradient) {
  double total = 0;
  for (size_t k = 0; k < spec->components;
       k++, x += spec->dim, gradient += spec->dim)
    total += spec->family->log_jacobian(spec, x, gradient);
  return total + simplex_log_jacobian(spec->components, x, gradient);
}

double log_prior(const mixture_view *view) {
  const mixture_spec *spec = &view->data->spec;
  double total = simplex_log_prior(weights_of(view));
  for (size_t k = 0; k < spec->components; k++)
    total += spec->family->log_prior(component_at(view, k));
  return total;
}

void write_gradient(const mixture_view *view, const double *x,
                    double *gradient) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components;
       k++, x += spec->dim, gradient += spec->dim)
    spec->family->write_gradient(component_at(view, k), x, gradient);
  simplex_write_gradient(weights_of(view), x, gradient);
}

static void update_probabilities(const mixture_view *view,
                                 void (*update)(const dirichlets *self,
                                                rng *random),
                                 rng *random) {
  const dirichlets *all = &view->probabilities;
  const simplex weights = weights_of(view);
  const size_t shared = all->total - weights.size;
  copy_vector(all->shapes, view->prior_shapes, shared);
  kernels()->add_scaled(all->shapes, 1, view->totals.values, shared);
  for (size_t k = 0; k < weights.size; k++) {
    all->logs[shared + k] = weights.logs[k * weights.stride];
    all->shapes[shared + k] =
        weights.totals[k * weights.stride] + *weights.prior;
  }
  update(all, random);
  for (size_t k = 0; k < weights.size; k++)
    weights.logs[k * weights.stride] = all->logs[shared + k];
}

void fit_components(const mixture_view *view, rng *random) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; spec->family->fit && k < spec->components; k++)
    spec->family->fit(component_at(view, k), random);
  update_probabilities(view, dirichlets_fit, random);
}

void reflect_components(const mixture_view *view, rng *random) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; spec->family->reflect && k < spec->components; k++)
    spec->family->reflect(component_at(view, k), random);
  update_probabilities(view, dirichlets_reflect, random);
}
