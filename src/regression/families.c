#include "regression/families.h"

#include <string.h>

#include "math/scalar.h"
#include "math/special.h"
#include "math/vector.h"

static double no_terms(const tallied_response *data, const double *dispersion,
                       const double *eta, double *slope) {
  (void)data;
  (void)dispersion;
  (void)eta;
  (void)slope;
  return 0;
}

static double gaussian_terms(const tallied_response *data,
                             const double *dispersion, const double *eta,
                             double *slope) {
  const response *rows = &data->rows;
  if (slope) slope[0] = -data->total_weight;
  for (size_t i = 0; slope && i < rows->count; i++)
    slope[0] += rows->weight[i] * square((rows->y[i] - eta[i]) / dispersion[0]);
  return -data->total_weight * log(dispersion[0]);
}

static size_t small_effects_dispersions(const response *rows) {
  return rows->factors ? 3 : 2;
}

/* A row's variance over the total's; see glm-small.h. */
static double turned_variance(const response *rows, size_t row,
                              const double *dispersion) {
  const double noise_share = 1 / (1 + dispersion[1]);
  return noise_share * (1 + dispersion[1] * rows->spread[row]) +
         dispersion[2] * rows->factor_spread[row];
}

/* The log density of log odds whose chance is beta(0.15, 0.5). */
static double odds_prior(double odds, double *slope) {
  *slope = 0.15 - 0.65 * odds / (1 + odds);
  return 0.15 * log(odds) - 0.65 * log1p(odds);
}

static double small_effects_terms(const tallied_response *data,
                                  const double *dispersion, const double *eta,
                                  double *slope) {
  const response *rows = &data->rows;
  const double odds = dispersion[1];
  double own[MAX_DISPERSIONS] = {0};
  const double prior = odds_prior(odds, own + 1) +
                       (rows->factors ? odds_prior(dispersion[2], own + 2) : 0);
  log_sum variances = {0, 1};
  for (size_t i = 0; i < rows->count; i++) {
    const double variance = turned_variance(rows, i, dispersion);
    add_log(&variances, variance);
    if (!slope) continue;
    const double excess =
                     square((rows->y[i] - eta[i]) / dispersion[0]) / variance -
                     1,
                 by_variance = excess / variance / 2;
    own[0] += excess;
    own[1] += by_variance * (rows->spread[i] - 1) * odds / square(1 + odds);
    own[2] += by_variance * rows->factor_spread[i] * dispersion[2];
  }
  if (slope) copy_vector(slope, own, small_effects_dispersions(rows));
  return prior - (double)rows->count * log(dispersion[0]) -
         log_sum_value(variances) / 2;
}

static double small_effects_information(const response *rows, size_t row,
                                        double eta, const double *dispersion) {
  (void)eta;
  return 1 / turned_variance(rows, row, dispersion);
}

/* nu - 2 is gamma(2, 0.1). */
static double student_terms(const tallied_response *data,
                            const double *dispersion, const double *eta,
                            double *slope) {
  const response *rows = &data->rows;
  const double sigma = dispersion[0], nu = dispersion[1], excess = nu - 2;
  if (slope) {
    double by_nu = data->total_weight *
                   (digamma((nu + 1) / 2) - digamma(nu / 2) - 1 / nu) / 2;
    slope[0] = -data->total_weight;
    for (size_t i = 0; i < rows->count; i++) {
      const double ratio = square((rows->y[i] - eta[i]) / sigma) / nu,
                   pull = (nu + 1) * ratio / (1 + ratio);
      slope[0] += rows->weight[i] * pull;
      by_nu += rows->weight[i] * (pull / nu - log1p(ratio)) / 2;
    }
    slope[1] = 2 + excess * (by_nu - 0.1);
  }
  return data->total_weight * (log_gamma((nu + 1) / 2) - log_gamma(nu / 2) -
                               log(nu) / 2 - log(sigma)) +
         2 * log(excess) - 0.1 * excess;
}

/* One over the root of phi is exponential(1), which favours the Poisson. */
static double negative_binomial_terms(const tallied_response *data,
                                      const double *dispersion,
                                      const double *eta, double *slope) {
  const response *rows = &data->rows, *distinct = &data->distinct;
  const double phi = dispersion[0], log_phi = log(phi), spread = 1 / sqrt(phi);
  if (phi > 1e9) return -INFINITY; /* where log_gamma() has no digits left */
  double total = -data->total_weight * log_gamma(phi) - spread - log_phi / 2;
  for (size_t i = 0; i < distinct->count; i++)
    total += distinct->weight[i] * log_gamma(distinct->y[i] + phi);
  if (!slope) return total;
  double by_phi = -data->total_weight * digamma(phi);
  for (size_t i = 0; i < distinct->count; i++)
    by_phi += distinct->weight[i] * digamma(distinct->y[i] + phi);
  slope[0] = phi * by_phi + (spread - 1) / 2;
  for (size_t i = 0; i < rows->count; i++) {
    const double log_odds = eta[i] - log_phi;
    slope[0] += rows->weight[i] * ((rows->y[i] + phi) * logistic(log_odds) -
                                   rows->y[i] - phi * log1p_exp(log_odds));
  }
  return total;
}

static double gaussian_information(const response *rows, size_t row, double eta,
                                   const double *dispersion) {
  (void)rows;
  (void)row;
  (void)eta;
  (void)dispersion;
  return 1;
}

static double student_information(const response *rows, size_t row, double eta,
                                  const double *dispersion) {
  (void)rows;
  (void)row;
  (void)eta;
  return (dispersion[1] + 1) / (dispersion[1] + 3);
}

static double binomial_information(const response *rows, size_t row, double eta,
                                   const double *dispersion) {
  (void)rows;
  (void)row;
  (void)dispersion;
  return logistic(eta) * logistic(-eta);
}

static double poisson_information(const response *rows, size_t row, double eta,
                                  const double *dispersion) {
  (void)rows;
  (void)row;
  (void)dispersion;
  return exp(fmin(eta, 40));
}

static double negative_binomial_information(const response *rows, size_t row,
                                            double eta,
                                            const double *dispersion) {
  (void)rows;
  (void)row;
  return 1 / (exp(-eta) + 1 / dispersion[0]);
}

static bool has_single_trials(const response *rows) {
  bool holds = true;
  for (size_t i = 0; i < rows->count; i++) holds &= rows->weight[i] == 1;
  return holds;
}

regression_family find_regression_family(const char *name,
                                         const response *rows) {
  const regression_kernel_table *own = regression_kernels();
  const regression_family table[] = {
      {"gaussian",
       own->gaussian,
       1,
       {"sigma"},
       {0},
       true,
       gaussian_terms,
       gaussian_information},
      {"small_effects",
       own->small_effects,
       small_effects_dispersions(rows),
       {"sigma", "omega", "psi"},
       {0, 0, 0},
       true,
       small_effects_terms,
       small_effects_information},
      {"student",
       own->student,
       2,
       {"sigma", "nu"},
       {0, 2},
       true,
       student_terms,
       student_information},
      {"binomial",
       has_single_trials(rows) ? own->bernoulli : own->binomial,
       0,
       {NULL},
       {0},
       false,
       no_terms,
       binomial_information},
      {"poisson",
       own->poisson,
       0,
       {NULL},
       {0},
       false,
       no_terms,
       poisson_information},
      {"negative_binomial",
       own->negative_binomial,
       1,
       {"phi"},
       {0},
       false,
       negative_binomial_terms,
       negative_binomial_information},
  };
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
    if (strcmp(table[i].name, name) == 0) return table[i];
  }
  return (regression_family){0};
}
