#include "mixture/concentrations-proposal.h"

#include "math/scalar.h"
#include "math/variates.h"

/* With fewer cells than these, a category's alpha is too skewed to reflect. */
static const double FEWEST_CELLS = 4;

/* Nearer 1, the gap between the two ends' gammas has too many moves refused. */
static const double OVERSHOOT = 0.8;

typedef struct {
  double shape, rate;
} gamma_law;

/* The slope of a category's terms by log alpha is its expected number of
 * tables. Were that linear in alpha, alpha would have this gamma. */
static gamma_law nearest_gamma(seating own, double alpha, double prior,
                               double rate) {
  const double growth = clamp(own.growth, 0, 0.9 * rate);
  return (gamma_law){prior + fmax(own.tables - growth * alpha, own.cells / 2),
                     rate - growth};
}

static void nearest_gammas(component self, const double *alpha, double rate,
                           double *shapes, double *rates) {
  for (size_t j = 0; j < categories(self.spec); j++) {
    const gamma_law own = nearest_gamma(seating_of(self, j, alpha[j]), alpha[j],
                                        self.spec->prior[j], rate);
    shapes[j] = own.shape;
    rates[j] = own.rate;
  }
}

const double *draw_alphas(component self, double rate, rng *random) {
  const size_t count = categories(self.spec);
  const double *alpha = array_of(self, ALPHA), *logs = self.state;
  double *trial = array_of(self, TRIAL), *log_trial = array_of(self, LOG_TRIAL),
         *shapes[] = {array_of(self, FROM_SHAPE), array_of(self, TO_SHAPE)},
         *rates[] = {array_of(self, FROM_RATE), array_of(self, TO_RATE)},
         *ratio = array_of(self, SPARE);
  want_all(self, true);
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

/* A gamma's root is nearly normal, with an sd of 1 / 2 at a rate of 1. This is
 * the mean of Adler's overrelaxation of that normal. */
static double far_root(gamma_law law, double root) {
  return (1 + OVERSHOOT) * sqrt((law.shape - 0.25) / law.rate) -
         OVERSHOOT * root;
}

const double *reflect_alphas(component self, double rate, rng *random) {
  const double *alpha = array_of(self, ALPHA), *prior = self.spec->prior,
               variance = (1 - square(OVERSHOOT)) / 4;
  double *trial = array_of(self, TRIAL), *log_trial = array_of(self, LOG_TRIAL),
         *wanted = array_of(self, WANTED), *ratio = array_of(self, SPARE);
  want_all(self, false);
  for (size_t j = 0; j < categories(self.spec); j++) {
    const seating own = seating_of(self, j, alpha[j]);
    if (own.cells < FEWEST_CELLS) continue;
    const gamma_law there = nearest_gamma(own, alpha[j], prior[j], rate);
    const double from = sqrt(alpha[j]), noise = rng_normal(random),
                 to = far_root(there, from) +
                      noise * sqrt(variance / there.rate);
    if (!(to > 0)) continue;
    wanted[j] = 1;
    trial[j] = square(to);
    log_trial[j] = log(trial[j]);
    const gamma_law back =
        nearest_gamma(seating_of(self, j, trial[j]), trial[j], prior[j], rate);
    ratio[j] = (square(noise) -
                square(from - far_root(back, to)) * back.rate / variance +
                log(back.rate / there.rate) + self.state[j] - log_trial[j]) /
               2;
  }
  return ratio;
}
