/* Negative binomial counts, with a gamma prior on the rate. A feature is one
 * pair of count and exposure, and the coordinates are the logs of lambda and
 * phi. */

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/slice.h"
#include "math/special.h"
#include "math/vector.h"
#include "mixture/dispersion.h"
#include "mixture/families.h"

enum { LOG_RATE, LOG_PHI, SIZE };
enum {
  COUNT,
  EXPOSURE
}; /* a feature's facts, and the prior's shape and rate */

static size_t pairs(const mixture_spec *spec) {
  return spec->features - 1;
}

static bool lay_out(mixture_spec *spec) {
  add_parameter(&spec->parameters,
                (parameter){"lambda", 1, {spec->components}});
  add_parameter(&spec->parameters, (parameter){"phi", 1, {spec->components}});
  spec->size = spec->dim = SIZE;
  spec->state_size = TILE + 2 * padded(spec->features);
  return spec->fact_count == 2 * pairs(spec) && spec->prior_size == 2;
}

/* Each feature's log probability, less terms that the parameters do not enter,
 * or that the rate does not if `is_whole` is false. They are kept in the state,
 * after the coordinates, until the next call. */
static const double *log_chances(component self, bool is_whole) {
  const size_t count = pairs(self.spec);
  const double *facts = self.spec->facts, phi = exp(self.state[LOG_PHI]),
               log_odds = self.state[LOG_RATE] - self.state[LOG_PHI],
               odds = exp(log_odds);
  double *out = self.state + TILE, *gammas = out + padded(count + 1);
  for (size_t e = 0; e < count; e++) {
    out[e] = 1 + odds * facts[2 * e + EXPOSURE];
    gammas[e] = is_whole ? phi + facts[2 * e + COUNT] : 0;
  }
  gammas[count] = is_whole ? phi : 0;
  kernels()->take_logs(out, count, 1);
  if (is_whole) kernels()->take_log_gammas(gammas, count + 1);
  for (size_t e = 0; e < count; e++)
    out[e] = facts[2 * e + COUNT] * (log_odds - out[e]) - phi * out[e] +
             (gammas[e] - gammas[count]);
  return out;
}

static void read_coordinates(component self, const double *x) {
  for (size_t i = 0; i < SIZE; i++) self.state[i] = x[i];
  copy_vector(self.coefficients, log_chances(self, true), pairs(self.spec));
}

static void write_coordinates(component self, double *x) {
  for (size_t i = 0; i < SIZE; i++) x[i] = self.state[i];
}

static void read_values(component self, const double *values) {
  read_coordinates(self, (double[]){log(fmax(values[LOG_RATE], 1e-300)),
                                    log(values[LOG_PHI])});
}

static void write_values(component self, double *values) {
  for (size_t i = 0; i < SIZE; i++) values[i] = exp(self.state[i]);
}

static bool is_in_range(const mixture_spec *spec, const double *values) {
  (void)spec;
  return values[LOG_RATE] > 0 && values[LOG_PHI] > 0;
}

static double log_jacobian(const mixture_spec *spec, const double *x,
                           double *gradient) {
  (void)spec;
  gradient[LOG_RATE] = gradient[LOG_PHI] = 1;
  return x[LOG_RATE] + x[LOG_PHI];
}

static double log_prior(component self) {
  const double *prior = self.spec->prior, *x = self.state;
  return prior[COUNT] * x[LOG_RATE] - prior[EXPOSURE] * exp(x[LOG_RATE]) +
         log_phi_prior(x[LOG_PHI]);
}

static void write_gradient(component self, const double *x, double *gradient) {
  const double rate = exp(x[LOG_RATE]), phi = exp(x[LOG_PHI]),
               base = digamma(phi);
  gradient[LOG_RATE] =
      self.spec->prior[COUNT] - self.spec->prior[EXPOSURE] * rate;
  gradient[LOG_PHI] = log_phi_prior_slope(x[LOG_PHI]);
  for (size_t e = 0; e < pairs(self.spec); e++) {
    const double count = self.spec->facts[2 * e + COUNT],
                 odds = rate * self.spec->facts[2 * e + EXPOSURE] / phi;
    const double by_odds = count - (count + phi) * odds / (1 + odds);
    gradient[LOG_RATE] += self.totals[e] * by_odds;
    gradient[LOG_PHI] +=
        self.totals[e] *
        (phi * (digamma(count + phi) - base - log1p(odds)) - by_odds);
  }
}

typedef struct {
  component self;
  size_t moving;
} line;

static double density_along(void *context, double value) {
  const line *along = context;
  const component self = along->self;
  self.state[along->moving] = value;
  return log_prior(self) +
         kernels()->dot(self.totals,
                        log_chances(self, along->moving == LOG_PHI),
                        pairs(self.spec));
}

/* The centre is by the method of moments. A slice's width may depend on the
 * other coordinate, which it keeps. */
static void fit(component self, rng *random) {
  const double *facts = self.spec->facts;
  double counts = self.spec->prior[COUNT],
         exposures = self.spec->prior[EXPOSURE], rows = 1;
  for (size_t e = 0; e < pairs(self.spec); e++) {
    counts += self.totals[e] * facts[2 * e + COUNT];
    exposures += self.totals[e] * facts[2 * e + EXPOSURE];
    rows += self.totals[e];
  }
  if (random) {
    const double widths[] = {
        6 * sqrt(1 / counts + exp(-self.state[LOG_PHI]) / rows), 7};
    for (line along = {self, 0}; along.moving < SIZE; along.moving++) {
      const double from = self.state[along.moving];
      double value = density_along(&along, from);
      slice_sample(density_along, &along, from, &value, widths[along.moving],
                   random);
    }
  } else {
    double excess = 0, squares = 0;
    for (size_t e = 0; e < pairs(self.spec); e++) {
      const double mean = counts / exposures * facts[2 * e + EXPOSURE];
      excess += self.totals[e] * (square(facts[2 * e + COUNT] - mean) - mean);
      squares += self.totals[e] * square(mean);
    }
    self.state[LOG_RATE] = log(counts / exposures);
    self.state[LOG_PHI] =
        -log(fmax(excess / (squares + 1e-300),
                  fmin(0.06, 1 / (counts / rows * sqrt(rows)))));
  }
  read_coordinates(self, self.state);
}

const mixture_family negative_binomial_family = {
    .name = "negative_binomial",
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
    .reflect = fit,
    .feature_work = 40};
