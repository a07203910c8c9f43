/* Dirichlet-multinomial counts, with concentrations alpha = phi theta. A
 * feature is one count above zero, in one category or in a row's total. The
 * facts are where each category's features start, then the totals', then their
 * end, and then each feature's count. The coordinates are theta's and the log
 * of phi. */

#include <float.h>

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/slice.h"
#include "math/special.h"
#include "math/variates.h"
#include "math/vector.h"
#include "mixture/dispersion.h"
#include "mixture/families.h"
#include "mixture/simplex.h"
#include "runtime/host.h"

/* Category number `categories` stands for the rows' totals. */
static size_t categories(const mixture_spec *spec) {
  return spec->prior_size;
}

/* The state is these arrays, each with a place for every category and one more,
 * and then one with a place for every feature. The first has the logs of theta
 * and of phi. */
enum {
  LOGS,
  TABLES,
  ALPHA,
  BASE,
  TRIAL,
  LOG_TRIAL,
  TRIAL_TABLES,
  SPARE,
  ARRAYS
};

static double *array_of(component self, size_t which) {
  return self.state + which * padded(categories(self.spec) + 1);
}

static size_t first_of(const mixture_spec *spec, size_t j) {
  return (size_t)spec->facts[j];
}

static const double *counts_of(const mixture_spec *spec) {
  return spec->facts + categories(spec) + 2;
}

static bool lay_out(mixture_spec *spec) {
  const size_t count = categories(spec);
  add_parameter(&spec->parameters,
                (parameter){"theta", 2, {spec->components, count}});
  add_parameter(&spec->parameters, (parameter){"phi", 1, {spec->components}});
  spec->size = count + 1;
  spec->dim = count;
  spec->state_size = ARRAYS * padded(count + 1) + padded(spec->features);
  return count > 1 && spec->fact_count == count + spec->features + 1 &&
         are_starts(spec, count + 1);
}

static simplex theta_of(component self) {
  return (simplex){self.state,
                   array_of(self, TABLES),
                   self.spec->prior,
                   categories(self.spec),
                   1,
                   1};
}

static double *find_alphas(component self) {
  const size_t count = categories(self.spec);
  double *alpha = array_of(self, ALPHA);
  for (size_t j = 0; j <= count; j++)
    alpha[j] = self.state[count] + (j < count ? self.state[j] : 0);
  kernels()->exponentiate(alpha, count + 1);
  return alpha;
}

/* Each feature's coefficient: the log of alpha (alpha + 1) ... (alpha + count -
 * 1), which for the totals is taken away. They last until the next call. */
static const double *rising_logs(component self, const double *alpha) {
  const mixture_spec *spec = self.spec;
  const size_t count = categories(spec);
  const double *counts = counts_of(spec);
  double *base = array_of(self, BASE), *out = array_of(self, ARRAYS);
  for (size_t j = 0, e = 0; j <= count; j++) {
    base[j] = alpha[j];
    for (const size_t end = first_of(spec, j + 1); e < end; e++)
      out[e] = alpha[j] + counts[e];
  }
  kernels()->take_log_gammas(base, count + 1);
  kernels()->take_log_gammas(out, spec->features - 1);
  for (size_t j = 0, e = 0; j <= count; j++) {
    for (const size_t end = first_of(spec, j + 1); e < end; e++)
      out[e] = j < count ? out[e] - base[j] : base[j] - out[e];
  }
  return out;
}

/* Its derivative by log alpha: the expected number of tables, in the Chinese
 * restaurant process. */
static double tables_of(component self, size_t j, double alpha) {
  const double *counts = counts_of(self.spec), base = digamma(alpha + 1);
  double sum = 0;
  for (size_t e = first_of(self.spec, j); e < first_of(self.spec, j + 1); e++) {
    if (self.totals[e] != 0)
      sum += self.totals[e] * (1 + alpha * (digamma(alpha + counts[e]) - base));
  }
  return sum;
}

/* Nearly the same for every category, at far less cost. */
static void rough_tables(component self, const double *alpha, double *tables) {
  const mixture_spec *spec = self.spec;
  const size_t count = categories(spec);
  const double *counts = counts_of(spec);
  double *logs = array_of(self, ARRAYS);
  for (size_t j = 0, e = 0; j < count; j++) {
    const double inverse = 1 / (alpha[j] + 0.5);
    for (const size_t end = first_of(spec, j + 1); e < end; e++)
      logs[e] = 1 + (counts[e] - 1) * inverse;
  }
  kernels()->take_logs(logs, first_of(spec, count), 1);
  for (size_t j = 0, e = 0; j < count; j++) {
    double sum = 0;
    for (const size_t end = first_of(spec, j + 1); e < end; e++)
      sum += self.totals[e] * (1 + alpha[j] * logs[e]);
    tables[j] = sum;
  }
}

static void set_coefficients(component self) {
  copy_vector(self.coefficients, rising_logs(self, find_alphas(self)),
              self.spec->features - 1);
}

static void read_coordinates(component self, const double *x) {
  const size_t count = categories(self.spec);
  simplex_read_coordinates(theta_of(self), x);
  self.state[count] = x[count - 1];
  set_coefficients(self);
}

static void write_coordinates(component self, double *x) {
  const size_t count = categories(self.spec);
  simplex_write_coordinates(theta_of(self), x);
  x[count - 1] = self.state[count];
}

static void read_values(component self, const double *values) {
  for (size_t j = 0; j < self.spec->size; j++)
    self.state[j] = log(fmax(values[j], DBL_MIN));
  set_coefficients(self);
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
  const double *alpha = find_alphas(self);
  double sum = log_phi_prior_slope(self.state[count]) -
               tables_of(self, count, alpha[count]);
  for (size_t j = 0; j < count; j++)
    sum += array_of(self, TABLES)[j] = tables_of(self, j, alpha[j]);
  gradient[count - 1] = sum;
  simplex_write_gradient(theta_of(self), x, gradient);
}

static double density_of_phi(void *context, double log_phi) {
  const component self = *(component *)context;
  self.state[categories(self.spec)] = log_phi;
  return log_phi_prior(log_phi) +
         kernels()->dot(self.totals, rising_logs(self, find_alphas(self)),
                        self.spec->features - 1);
}

/* Given a beta(phi, total) variate for each row, the rows' totals contribute
 * exp(-phi times this), and the alphas are independent but for their prior. */
static double draw_rate(component self, double phi, rng *random) {
  const size_t count = categories(self.spec);
  double rate = 0;
  for (size_t e = first_of(self.spec, count);
       e < first_of(self.spec, count + 1); e++) {
    for (size_t done = 0;
         (double)done < self.totals[e] - 0.5 && !stop_requested(); done++)
      rate += log1p_exp(rng_log_gamma(random, counts_of(self.spec)[e]) -
                        rng_log_gamma(random, phi));
  }
  return rate;
}

/* Draws each alpha from the gamma that its tables would give it, were they
 * fixed. Leaves the tables at both points. */
static void propose_alphas(component self, double rate, rng *random) {
  const size_t count = categories(self.spec);
  const double log_rate = log(rate);
  double *tables = array_of(self, TABLES), *trial = array_of(self, TRIAL);
  rough_tables(self, array_of(self, ALPHA), tables);
  for (size_t j = 0; j < count; j++)
    trial[j] = array_of(self, LOG_TRIAL)[j] =
        rng_log_gamma(random, self.spec->prior[j] + tables[j]) - log_rate;
  trial[count] = 0;
  kernels()->exponentiate(trial, count + 1);
  rough_tables(self, trial, array_of(self, TRIAL_TABLES));
}

/* Taking one that is nearly all of phi away would leave only rounding. */
static double sum_of_others(const double *alpha, size_t count, size_t j,
                            double phi) {
  if (alpha[j] < 0.9999 * phi) return phi - alpha[j];
  double others = 0;
  for (size_t i = 0; i < count; i++) others += i == j ? 0 : alpha[i];
  return others;
}

/* Metropolis-Hastings for each alpha in turn. A gamma variate stands in for the
 * power of phi in their prior, which adds it to the rate. The terms in the rate
 * then cancel against the proposal's. */
static void update_alphas(component self, rng *random) {
  const mixture_spec *spec = self.spec;
  const size_t count = categories(spec);
  double *alpha = find_alphas(self), *logs = self.state;
  double phi = alpha[count], phi_prior = log_phi_prior(logs[count]), shapes = 0;
  for (size_t j = 0; j < count; j++) {
    shapes += spec->prior[j];
    logs[j] += logs[count];
  }
  const double rate =
      draw_rate(self, phi, random) + exp(rng_log_gamma(random, shapes)) / phi;
  propose_alphas(self, rate, random);
  const double *trial = array_of(self, TRIAL),
               *log_trial = array_of(self, LOG_TRIAL),
               *from = array_of(self, TABLES),
               *to = array_of(self, TRIAL_TABLES),
               *rising = rising_logs(self, trial), log_rate = log(rate);
  double *gammas = array_of(self, BASE), *trial_gammas = array_of(self, SPARE);
  for (size_t j = 0; j < count; j++) {
    gammas[j] = spec->prior[j] + from[j];
    trial_gammas[j] = spec->prior[j] + to[j];
  }
  kernels()->take_log_gammas(gammas, count);
  kernels()->take_log_gammas(trial_gammas, count);
  for (size_t j = 0; j < count; j++) {
    double log_ratio = to[j] * (log_rate + logs[j]) - trial_gammas[j] -
                       from[j] * (log_rate + log_trial[j]) + gammas[j];
    for (size_t e = first_of(spec, j); e < first_of(spec, j + 1); e++)
      log_ratio += self.totals[e] * (rising[e] - self.coefficients[e]);
    const double new_phi = sum_of_others(alpha, count, j, phi) + trial[j];
    const double prior = log_phi_prior(log(new_phi));
    if (!(rng_uniform(random) < accept_chance(log_ratio + prior - phi_prior)))
      continue;
    phi_prior = prior;
    logs[j] = log_trial[j];
    alpha[j] = trial[j];
    phi = new_phi;
  }
  logs[count] = log(phi);
  for (size_t j = 0; j < count; j++) logs[j] -= logs[count];
}

/* From the counts' proportions: a step of EM for theta at each of a few phi,
 * each found by a parabola through the density. */
static void find_centre(component self) {
  const size_t count = categories(self.spec);
  for (size_t j = 0; j <= count; j++)
    self.state[j] = j < count ? 0 : LARGEST_LOG_PHI;
  double log_phi = log((double)count) + 2;
  for (int step = 0; step < 4; step++) {
    rough_tables(self, find_alphas(self), array_of(self, TABLES));
    simplex_fit(theta_of(self), NULL);
    const double below = density_of_phi(&self, log_phi - 0.5),
                 above = density_of_phi(&self, log_phi + 0.5);
    const double bend = 2 * density_of_phi(&self, log_phi) - below - above;
    self.state[count] = log_phi +=
        clamp((above - below) / (4 * fmax(bend, 1e-9)), -2, 2);
  }
}

static void fit(component self, rng *random) {
  const size_t count = categories(self.spec);
  if (random) {
    update_alphas(self, random);
    double cells = 0, value = density_of_phi(&self, self.state[count]);
    for (size_t e = 0; e < first_of(self.spec, count); e++)
      cells += self.totals[e];
    slice_sample(density_of_phi, &self, self.state[count], &value,
                 cells > 1000 ? 1 : 6, random);
  } else {
    find_centre(self);
  }
  set_coefficients(self);
}

/* Most sweeps leave out phi's slice, which costs as much as all the rest. */
static void fit_alphas(component self, rng *random) {
  update_alphas(self, random);
  set_coefficients(self);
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
    .fit = fit,
    .reflect = fit_alphas,
    .feature_work = 40};
