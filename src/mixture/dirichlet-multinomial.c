/* Dirichlet-multinomial counts, with concentrations alpha = phi theta. A
 * feature is one count above zero, in one category or in a row's total. The
 * facts are where each category's features start, then the totals', then their
 * end, and then each feature's count. The coordinates are theta's and the log
 * of phi. */

#include <float.h>

#include "math/scalar.h"
#include "math/slice.h"
#include "math/special.h"
#include "math/variates.h"
#include "mixture/dispersion.h"
#include "mixture/families.h"
#include "mixture/simplex.h"
#include "runtime/host.h"

/* The state has the logs of theta and of phi, and then room for a simplex's
 * totals. Category number `categories` stands for the rows' totals. */
static size_t categories(const mixture_spec *spec) {
  return spec->prior_size;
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
  spec->state_size = 2 * count + 1;
  return count > 1 && spec->fact_count == count + spec->features + 1 &&
         are_starts(spec, count + 1);
}

static simplex theta_of(component self) {
  const size_t count = categories(self.spec);
  return (simplex){
      self.state, self.state + count + 1, self.spec->prior, count, 1, 1};
}

static double alpha_of(component self, size_t j) {
  const size_t count = categories(self.spec);
  return fmax(exp(self.state[count] + (j < count ? self.state[j] : 0)),
              DBL_MIN);
}

/* log(alpha (alpha + 1) ... (alpha + count - 1)), for each of category j's
 * counts, which rise. Nearby ones are reached by multiplying. Returns the sum
 * over the totals, and writes them all if `out` is given. */
static double rising_logs(component self, size_t j, double alpha, double *out) {
  const double *counts = counts_of(self.spec),
               sign = j < categories(self.spec) ? 1 : -1;
  double sum = 0, reached = 0, logs = 0, base = NAN;
  for (size_t e = first_of(self.spec, j); e < first_of(self.spec, j + 1); e++) {
    if (!out && self.totals[e] == 0) continue;
    if (counts[e] - reached < 12) {
      double product = 1;
      while (reached < counts[e]) product *= alpha + reached++;
      logs += log(product);
    } else {
      if (isnan(base)) base = log_gamma(alpha);
      logs = log_gamma(alpha + (reached = counts[e])) - base;
    }
    sum += self.totals[e] * logs;
    if (out) out[e] = sign * logs;
  }
  return sign * sum;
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

/* Nearly the same, at a third of the cost. */
static double rough_tables(component self, size_t j, double alpha) {
  const double *counts = counts_of(self.spec), inverse = 1 / (alpha + 0.5);
  double sum = 0;
  for (size_t e = first_of(self.spec, j); e < first_of(self.spec, j + 1); e++) {
    if (self.totals[e] != 0)
      sum += self.totals[e] * (1 + alpha * log(1 + (counts[e] - 1) * inverse));
  }
  return sum;
}

static void set_coefficients(component self) {
  for (size_t j = 0; j <= categories(self.spec); j++)
    rising_logs(self, j, alpha_of(self, j), self.coefficients);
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

/* Leaves each category's tables as the simplex's totals, and returns their sum.
 */
static double count_tables(component self,
                           double (*tables)(component, size_t, double)) {
  const size_t count = categories(self.spec);
  double sum = 0;
  for (size_t j = 0; j < count; j++)
    sum += self.state[count + 1 + j] = tables(self, j, alpha_of(self, j));
  return sum;
}

static void write_gradient(component self, const double *x, double *gradient) {
  const size_t count = categories(self.spec);
  gradient[count - 1] = count_tables(self, tables_of) -
                        tables_of(self, count, alpha_of(self, count)) +
                        log_phi_prior_slope(self.state[count]);
  simplex_write_gradient(theta_of(self), x, gradient);
}

static double density_of_phi(void *context, double log_phi) {
  const component self = *(component *)context;
  const size_t count = categories(self.spec);
  self.state[count] = log_phi;
  double total = log_phi_prior(log_phi);
  for (size_t j = 0; j <= count && isfinite(total); j++)
    total += rising_logs(self, j, alpha_of(self, j), NULL);
  return total;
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

typedef struct {
  double alpha, log_alpha, shape, rate, density;
} alpha_point;

/* The density of log alpha, and the gamma that is proposed from there. */
static alpha_point alpha_point_at(component self, size_t j, double log_alpha,
                                  double others, double rate, double shapes) {
  const double alpha = fmax(exp(log_alpha), DBL_MIN), phi = others + alpha,
               log_phi = log(phi), prior = self.spec->prior[j];
  return (alpha_point){alpha, log_alpha, prior + rough_tables(self, j, alpha),
                       rate + shapes / phi,
                       rising_logs(self, j, alpha, NULL) + prior * log_alpha -
                           rate * alpha + log_phi_prior(log_phi) -
                           shapes * log_phi};
}

static double log_proposal(alpha_point from, alpha_point to) {
  return from.shape * (log(from.rate) + to.log_alpha) - from.rate * to.alpha -
         log_gamma(from.shape);
}

/* Metropolis-Hastings for each alpha in turn. */
static void update_alphas(component self, rng *random) {
  const size_t count = categories(self.spec);
  double *logs = self.state, phi = exp(logs[count]), shapes = 0;
  const double rate = draw_rate(self, phi, random);
  for (size_t j = 0; j < count; j++) {
    shapes += self.spec->prior[j];
    logs[j] += logs[count];
  }
  for (size_t j = 0; j < count; j++) {
    double others = phi - exp(logs[j]);
    if (others < 1e-4 * phi) {
      others = 0;
      for (size_t i = 0; i < count; i++) others += i == j ? 0 : exp(logs[i]);
    }
    const alpha_point from =
        alpha_point_at(self, j, logs[j], others, rate, shapes);
    const alpha_point to = alpha_point_at(
        self, j, rng_log_gamma(random, from.shape) - log(from.rate), others,
        rate, shapes);
    if (!(rng_uniform(random) <
          accept_chance(to.density - from.density + log_proposal(to, from) -
                        log_proposal(from, to))))
      continue;
    logs[j] = to.log_alpha;
    phi = others + to.alpha;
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
    count_tables(self, rough_tables);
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
    .reflect = fit,
    .feature_work = 150};
