#include "models/mixture-components.h"

#include <float.h>

#include "math/scalar.h"
#include "math/variates.h"

enum { LOG_RATE, MINUS_RATE }; /* a Poisson's coefficients */
enum { COUNT, EXPOSURE };      /* and its features */

/* The logs of a theta or of pi, with the matching totals and prior. */
typedef struct {
  double *logs;
  const double *totals, *prior;
  size_t size, stride, prior_stride;
} simplex;

/* Simplex k is theta[k], and the one after the last component is pi. */
static simplex simplex_at(const mixture_view *view, size_t k) {
  const mixture_spec *spec = &view->data->spec;
  const size_t last = spec->features - 1;
  if (k < spec->components) {
    return (simplex){column(&view->coefficients, k),
                     column(&view->totals, k),
                     spec->prior,
                     last,
                     1,
                     1};
  }
  return (simplex){view->coefficients.values + last,
                   view->totals.values + last,
                   spec->prior + last,
                   spec->components,
                   view->totals.stride,
                   0};
}

static bool is_rate(const mixture_view *view, size_t k) {
  return view->data->spec.poisson && k < view->data->spec.components;
}

static double shape_of(simplex part, size_t i) {
  return part.totals[i * part.stride] + part.prior[i * part.prior_stride];
}

static void subtract(simplex part, double amount) {
  for (size_t i = 0; i < part.size; i++) part.logs[i * part.stride] -= amount;
}

static void normalise(simplex part) {
  double peak = -INFINITY, sum = 0;
  for (size_t i = 0; i < part.size; i++)
    peak = fmax(peak, part.logs[i * part.stride]);
  for (size_t i = 0; i < part.size; i++)
    sum += exp(part.logs[i * part.stride] - peak);
  subtract(part, peak + log(sum));
}

static void set_log_rate(simplex part, double log_rate) {
  part.logs[LOG_RATE] = log_rate;
  part.logs[MINUS_RATE] = -exp(log_rate);
}

size_t component_size(const mixture_spec *spec) {
  return spec->poisson ? 1 : spec->features - 1;
}

size_t mixture_dim(const mixture_spec *spec) {
  return spec->components * (spec->features - 1) - 1;
}

void read_coordinates(const mixture_view *view, const double *x) {
  for (size_t k = 0; k <= view->totals.columns; k++) {
    const simplex part = simplex_at(view, k);
    if (is_rate(view, k)) {
      set_log_rate(part, *x++);
      continue;
    }
    double log_rest = 0;
    for (size_t i = 0; i + 1 < part.size; i++, x++) {
      log_rest -= log1p_exp(*x);
      part.logs[i * part.stride] = log_rest + *x;
    }
    part.logs[(part.size - 1) * part.stride] = log_rest;
  }
}

void write_coordinates(const mixture_view *view, double *x) {
  for (size_t k = 0; k <= view->totals.columns; k++) {
    const simplex part = simplex_at(view, k);
    double log_rest =
        is_rate(view, k) ? 0 : part.logs[(part.size - 1) * part.stride];
    for (size_t i = part.size - 1; i-- > 0;) {
      x[i] = part.logs[i * part.stride] - log_rest;
      log_rest += log1p_exp(x[i]);
    }
    x += part.size - 1;
  }
}

/* A probability that underflowed must not turn a zero count into NaN. Padding
 * is set to 1, so that its log stays 0. */
void read_outputs(const mixture_view *view, const double *outputs,
                  size_t stride) {
  const mixture_spec *spec = &view->data->spec;
  const size_t size = component_size(spec), step = spec->components * stride;
  const matrix *logs = &view->coefficients;
  for (size_t k = 0; k < spec->components; k++) {
    const double *own = outputs + k * stride;
    double *to = column(logs, k);
    for (size_t i = 0; i < logs->stride; i++)
      to[i] = i < size ? own[i * step] : 1;
    to[spec->features - 1] = own[size * step];
  }
  kernels->take_logs(logs->values, logs->stride * logs->columns, DBL_MIN);
  for (size_t k = 0; spec->poisson && k < spec->components; k++)
    column(logs, k)[MINUS_RATE] = -outputs[k * stride];
}

void write_outputs(const mixture_view *view, double *outputs) {
  const mixture_spec *spec = &view->data->spec;
  const size_t size = component_size(spec);
  for (size_t k = 0; k < spec->components; k++) {
    const double *logs = column(&view->coefficients, k);
    for (size_t i = 0; i < size; i++)
      outputs[i * spec->components + k] = exp(logs[i]);
    outputs[size * spec->components + k] = exp(logs[spec->features - 1]);
  }
}

void write_gradient(const mixture_view *view, const double *x,
                    double *gradient) {
  for (size_t k = 0; k <= view->totals.columns; k++) {
    const simplex part = simplex_at(view, k);
    if (is_rate(view, k)) {
      *gradient = shape_of(part, COUNT) +
                  shape_of(part, EXPOSURE) * part.logs[MINUS_RATE];
    } else {
      double rest = shape_of(part, part.size - 1);
      for (size_t i = part.size - 1; i-- > 0;) {
        rest += shape_of(part, i);
        gradient[i] = shape_of(part, i) - rest * logistic(x[i]);
      }
    }
    x += part.size - 1;
    gradient += part.size - 1;
  }
}

static void fit_simplex(simplex part, rng *random) {
  double sum = 0;
  for (size_t i = 0; i < part.size; i++) {
    const double shape = shape_of(part, i);
    double *value = part.logs + i * part.stride;
    if (random && shape < 1) {
      *value = rng_log_gamma(random, shape);
      sum = NAN;
    } else {
      const double mass = random ? rng_gamma(random, shape) : shape;
      *value = log(mass);
      sum += mass;
    }
  }
  if (isnan(sum)) {
    normalise(part);
  } else {
    subtract(part, log(sum));
  }
}

static void fit_part(const mixture_view *view, size_t k, rng *random) {
  const simplex part = simplex_at(view, k);
  if (!is_rate(view, k)) {
    fit_simplex(part, random);
    return;
  }
  const double shape = shape_of(part, COUNT);
  set_log_rate(part, (random ? rng_log_gamma(random, shape) : log(shape)) -
                         log(shape_of(part, EXPOSURE)));
}

void fit_components(const mixture_view *view, rng *random) {
  for (size_t k = 0; k <= view->totals.columns; k++) fit_part(view, k, random);
}

/* A Dirichlet times an independent gamma total is independent gammas. */
static void reflect_simplex(simplex part, rng *random) {
  double shapes = 0, sum = 0;
  for (size_t i = 0; i < part.size; i++) shapes += shape_of(part, i);
  const double log_total = rng_log_gamma(random, shapes);
  for (size_t i = 0; i < part.size; i++) {
    double *value = part.logs + i * part.stride;
    const gamma_draw mass =
        rng_reflect_gamma(random, shape_of(part, i), *value + log_total);
    *value = mass.log;
    sum += mass.value;
  }
  subtract(part, log(sum));
}

static bool has_small_shape(simplex part, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (shape_of(part, i) < 1) return true;
  }
  return false;
}

void reflect_components(const mixture_view *view, rng *random) {
  for (size_t k = 0; k <= view->totals.columns; k++) {
    const simplex part = simplex_at(view, k);
    if (has_small_shape(part, is_rate(view, k) ? 1 : part.size)) {
      fit_part(view, k, random);
    } else if (is_rate(view, k)) {
      const double log_exposure = log(shape_of(part, EXPOSURE));
      const gamma_draw mass = rng_reflect_gamma(
          random, shape_of(part, COUNT), part.logs[LOG_RATE] + log_exposure);
      set_log_rate(part, mass.log - log_exposure);
    } else {
      reflect_simplex(part, random);
    }
  }
}

static double finite_log(double x) {
  return log(x > DBL_MIN ? x : DBL_MIN);
}

double best_log_likelihood(const mixture_rows *data, size_t row) {
  const double *features = column(&data->by_row, row);
  double sum = 0, total = 0;
  for (size_t i = 0; i < component_size(&data->spec); i++) {
    sum += features[i] * finite_log(features[i]);
    total += features[i];
  }
  return sum - total * (data->spec.poisson ? log(features[EXPOSURE]) + 1
                                           : finite_log(total));
}
