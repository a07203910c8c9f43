#include "mixture/concentrations-update.h"

#include "math/scalar.h"
#include "math/slice.h"
#include "math/variates.h"
#include "math/vector.h"
#include "mixture/concentrations-proposal.h"
#include "mixture/dispersion.h"
#include "runtime/host.h"

/* It sets the coefficients to match. */
static double density_of_phi(void *context, double log_phi) {
  const component self = *(component *)context;
  self.state[categories(self.spec)] = log_phi;
  set_rising_logs(self);
  return log_phi_prior(log_phi) + kernels()->dot(self.totals, self.coefficients,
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

typedef const double *(*alpha_proposal)(component self, double rate,
                                        rng *random);

/* Metropolis-Hastings for each alpha in turn. A gamma variate stands in for the
 * power of phi in their prior, which adds it to the rate. */
static void update_alphas(component self, alpha_proposal propose, rng *random) {
  const mixture_spec *spec = self.spec;
  const size_t count = categories(spec);
  double *alpha = find_alphas(self), *logs = self.state,
         *wanted = array_of(self, WANTED), *rising = array_of(self, ARRAYS);
  double phi = alpha[count], phi_prior = log_phi_prior(logs[count]), shapes = 0;
  for (size_t j = 0; j < count; j++) {
    shapes += spec->prior[j];
    logs[j] += logs[count];
  }
  const double rate =
      draw_rate(self, phi, random) + exp(rng_log_gamma(random, shapes)) / phi;
  const double *proposals = propose(self, rate, random),
               *trial = array_of(self, TRIAL),
               *log_trial = array_of(self, LOG_TRIAL);
  wanted[count] = 0;
  rising_logs(self, trial, rising);
  for (size_t j = 0; j < count; j++) {
    if (wanted[j] == 0) continue;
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
  want_all(self, false);
  wanted[count] = 1;
  rising_logs(self, find_alphas(self), self.coefficients);
}

static void update_phi(component self, rng *random) {
  const size_t count = categories(self.spec);
  double cells = 0, value = log_phi_prior(self.state[count]) +
                            kernels()->dot(self.totals, self.coefficients,
                                           self.spec->features - 1);
  for (size_t e = 0; e < first_of(self.spec, count); e++)
    cells += self.totals[e];
  /* Many cells pin phi down, unless they are multinomial and leave it a long
   * tail. */
  slice_sample(density_of_phi, &self, self.state[count], &value,
               cells > 1000 && rng_uniform(random) < 0.5 ? 1 : 12, random);
}

/* From the counts' proportions: a step of EM for theta at each of a few phi,
 * each found by a parabola through the density. */
static void find_centre(component self) {
  const size_t count = categories(self.spec);
  for (size_t j = 0; j <= count; j++)
    self.state[j] = j < count ? 0 : LARGEST_LOG_PHI;
  double log_phi = log((double)count) + 2;
  for (int step = 0; step < 4; step++) {
    const double *alpha = find_alphas(self);
    for (size_t j = 0; j < count; j++)
      array_of(self, TABLES)[j] = seating_of(self, j, alpha[j]).tables;
    simplex_fit(theta_of(self), NULL);
    const double below = density_of_phi(&self, log_phi - 0.5),
                 above = density_of_phi(&self, log_phi + 0.5);
    const double bend = 2 * density_of_phi(&self, log_phi) - below - above;
    self.state[count] = log_phi +=
        clamp((above - below) / (4 * fmax(bend, 1e-9)), -2, 2);
  }
  set_rising_logs(self);
}

void fit_concentrations(component self, rng *random) {
  if (!random) {
    find_centre(self);
    return;
  }
  update_alphas(self, draw_alphas, random);
  update_phi(self, random);
}

void reflect_concentrations(component self, rng *random) {
  update_alphas(self, reflect_alphas, random);
}
