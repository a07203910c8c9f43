#include "mixture/concentrations-update.h"

#include "math/scalar.h"
#include "math/slice.h"
#include "math/variates.h"
#include "math/vector.h"
#include "mixture/concentrations.h"
#include "mixture/dispersion.h"
#include "mixture/kernels.h"
#include "runtime/host.h"

/* The slope of a category's terms by log alpha is its expected number of
 * `tables` in the Chinese restaurant process. This finds that roughly, and its
 * `growth` with alpha. */
static void rough_tables(component self, const double *alpha, double *tables,
                         double *growth) {
  const mixture_spec *spec = self.spec;
  const size_t count = categories(spec);
  double *logs = array_of(self, ARRAYS);
  for (size_t j = 0; j < count; j++) {
    const size_t at = first_of(spec, j);
    kernels()->add_constant(logs + at, counts_of(spec) + at, alpha[j] - 0.5,
                            1 / (alpha[j] + 0.5), features_of(spec, j));
  }
  for (size_t j = 0; j < count; j++) {
    const size_t at = first_of(spec, j);
    const weighted_sums sums = mixture_kernels()->sum_ratios(
        self.totals + at, logs + at, features_of(spec, j));
    tables[j] = sums.weights + alpha[j] * sums.logs;
    growth[j] = sums.logs -
                alpha[j] / (alpha[j] + 0.5) * (sums.weights - sums.inverses);
  }
}

/* Were the tables linear in alpha, it would be a gamma. */
static void nearest_gammas(component self, const double *alpha, double rate,
                           double *shapes, double *rates) {
  rough_tables(self, alpha, shapes, rates);
  for (size_t j = 0; j < categories(self.spec); j++) {
    const double growth = clamp(rates[j], 0, 0.9 * rate);
    shapes[j] += self.spec->prior[j] - growth * alpha[j];
    rates[j] = rate - growth;
  }
}

static double density_of_phi(void *context, double log_phi) {
  const component self = *(component *)context;
  self.state[categories(self.spec)] = log_phi;
  return log_phi_prior(log_phi) +
         kernels()->dot(self.totals, rising_logs(self, find_alphas(self), 0),
                        self.spec->features - 1);
}

/* Minus the sum of the logs of `rows` beta(phi, total) variates. Each is also a
 * sum of `total` exponentials, which is quicker if there are many rows. */
static void add_betas(log_sum *sum, double rows, double phi, double total,
                      rng *random) {
  const bool by_rows = total >= 2 * rows;
  for (size_t done = 0; (double)done < (by_rows ? rows : total); done++) {
    if (done % 4096 == 4095 && stop_requested()) return;
    if (!by_rows) {
      sum->logs += rng_gamma(random, rows) / (phi + (double)done);
      continue;
    }
    const double own = rng_gamma(random, total);
    if (phi >= 1) {
      add_log(sum, 1 + own / rng_gamma(random, phi));
    } else {
      sum->logs += log1p_exp(log(own) - rng_log_gamma(random, phi));
    }
  }
}

/* Given a beta(phi, total) variate for each row, the rows' totals contribute
 * exp(-phi times this), and the alphas are independent but for their prior. */
static double draw_rate(component self, double phi, rng *random) {
  const size_t count = categories(self.spec);
  log_sum rate = {0, 1};
  for (size_t e = first_of(self.spec, count);
       e < first_of(self.spec, count + 1); e++)
    add_betas(&rate, round(self.totals[e]), phi, counts_of(self.spec)[e],
              random);
  return log_sum_value(rate);
}

/* Draws each alpha from its nearest gamma. Returns, for each, the log of the
 * reverse proposal's density over this one's, by log alpha. */
static const double *propose_alphas(component self, double rate, rng *random) {
  const size_t count = categories(self.spec);
  const double *alpha = array_of(self, ALPHA), *logs = self.state;
  double *trial = array_of(self, TRIAL), *log_trial = array_of(self, LOG_TRIAL),
         *shapes[] = {array_of(self, FROM_SHAPE), array_of(self, TO_SHAPE)},
         *rates[] = {array_of(self, FROM_RATE), array_of(self, TO_RATE)},
         *ratio = array_of(self, SPARE);
  nearest_gammas(self, alpha, rate, shapes[0], rates[0]);
  for (size_t j = 0; j < count; j++)
    trial[j] = log_trial[j] =
        rng_log_gamma(random, shapes[0][j]) - log(rates[0][j]);
  trial[count] = 0;
  kernels()->exponentiate(trial, count + 1);
  nearest_gammas(self, trial, rate, shapes[1], rates[1]);
  for (size_t j = 0; j < count; j++)
    ratio[j] = shapes[1][j] * (log(rates[1][j]) + logs[j]) -
               rates[1][j] * alpha[j] -
               shapes[0][j] * (log(rates[0][j]) + log_trial[j]) +
               rates[0][j] * trial[j];
  for (size_t end = 0; end < 2; end++) {
    kernels()->take_log_gammas(shapes[end], count);
    kernels()->add_scaled(ratio, end ? -1 : 1, shapes[end], count);
  }
  return ratio;
}

static double sum_but(const double *alpha, size_t count, size_t j) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += i == j ? 0 : alpha[i];
  return sum;
}

/* Taking one that is nearly all of phi away would leave only rounding. */
static double sum_of_others(const double *alpha, size_t count, size_t j,
                            double phi) {
  return alpha[j] < 0.9999 * phi ? phi - alpha[j] : sum_but(alpha, count, j);
}

/* Metropolis-Hastings for each alpha in turn. A gamma variate stands in for the
 * power of phi in their prior, which adds it to the rate. */
void update_alphas(component self, rng *random) {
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
  const double *proposals = propose_alphas(self, rate, random),
               *trial = array_of(self, TRIAL),
               *log_trial = array_of(self, LOG_TRIAL),
               *rising = rising_logs(self, trial, 0);
  for (size_t j = 0; j < count; j++) {
    const size_t at = first_of(spec, j), features = features_of(spec, j);
    const double new_phi = sum_of_others(alpha, count, j, phi) + trial[j];
    const double prior = log_phi_prior(log(new_phi));
    const double log_ratio =
        proposals[j] + prior - phi_prior +
        spec->prior[j] * (log_trial[j] - logs[j]) -
        rate * (trial[j] - alpha[j]) +
        kernels()->dot(self.totals + at, rising + at, features) -
        kernels()->dot(self.totals + at, self.coefficients + at, features);
    if (!(rng_uniform(random) < accept_chance(log_ratio))) continue;
    copy_vector(self.coefficients + at, rising + at, features);
    phi_prior = prior;
    logs[j] = log_trial[j];
    alpha[j] = trial[j];
    phi = new_phi;
  }
  /* The running sum's rounding would build up, until theta no longer summed
   * to 1. */
  logs[count] = log(sum_but(alpha, count, count));
  for (size_t j = 0; j < count; j++) logs[j] -= logs[count];
  set_rising_logs(self, count);
}

/* From the counts' proportions: a step of EM for theta at each of a few phi,
 * each found by a parabola through the density. */
static void find_centre(component self) {
  const size_t count = categories(self.spec);
  for (size_t j = 0; j <= count; j++)
    self.state[j] = j < count ? 0 : LARGEST_LOG_PHI;
  double log_phi = log((double)count) + 2;
  for (int step = 0; step < 4; step++) {
    rough_tables(self, find_alphas(self), array_of(self, TABLES),
                 array_of(self, SPARE));
    simplex_fit(theta_of(self), NULL);
    const double below = density_of_phi(&self, log_phi - 0.5),
                 above = density_of_phi(&self, log_phi + 0.5);
    const double bend = 2 * density_of_phi(&self, log_phi) - below - above;
    self.state[count] = log_phi +=
        clamp((above - below) / (4 * fmax(bend, 1e-9)), -2, 2);
  }
}

void fit_concentrations(component self, rng *random) {
  const size_t count = categories(self.spec);
  if (!random) {
    find_centre(self);
    set_rising_logs(self, 0);
    return;
  }
  update_alphas(self, random);
  double cells = 0, value = log_phi_prior(self.state[count]) +
                            kernels()->dot(self.totals, self.coefficients,
                                           self.spec->features - 1);
  for (size_t e = 0; e < first_of(self.spec, count); e++)
    cells += self.totals[e];
  /* Many cells pin phi down, unless they are multinomial and leave it a long
   * tail. */
  slice_sample(density_of_phi, &self, self.state[count], &value,
               cells > 1000 && rng_uniform(random) < 0.5 ? 1 : 12, random);
  copy_vector(self.coefficients, array_of(self, ARRAYS),
              self.spec->features - 1);
}
