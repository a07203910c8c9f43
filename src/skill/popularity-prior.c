#include "skill/popularity-prior.h"

#include "skill/prior.h"

static double activities(const prior_point *at, size_t first, size_t end) {
  const popularity_model *own = at->judge->own;
  const double *x = at->x, precision = 1 / square(at->scale[own->s_a]);
  const double mu_a = x[own->mu_a], mu_pf = x[at->judge->mu_pf],
               slope = x[own->slope_a];
  double *gradient = at->gradient, pulls = 0, by_slope = 0, spread = 0;
  for (size_t n = first; n < end; n++) {
    const double gap = x[own->activity + n] - mu_a - slope * (x[n] - mu_pf),
                 pull = gap * precision;
    gradient[own->activity + n] -= pull;
    gradient[n] += pull * slope;
    pulls += pull;
    by_slope += pull * (x[n] - mu_pf);
    spread += pull * gap;
  }
  gradient[own->mu_a] += pulls;
  gradient[at->judge->mu_pf] -= pulls * slope;
  gradient[own->slope_a] += by_slope;
  gradient[own->s_a] += spread - (double)(end - first);
  return -spread / 2 - (double)(end - first) * x[own->s_a];
}

static double reaches(const prior_point *at, size_t first, size_t end) {
  const popularity_model *own = at->judge->own;
  const size_t s_pf = at->judge->s_pf;
  const double *x = at->x,
               precision = 1 / square(own->spec.reach_sd * at->scale[s_pf]);
  const double mu_a = x[own->mu_a],
               lag = own->spec.practice * at->scale[own->s_try];
  double *gradient = at->gradient, pulls = 0, by_lag = 0, spread = 0;
  for (size_t n = first; n < end; n++) {
    const double behind = lag * (x[own->activity + n] - mu_a);
    const double gap = x[own->reach + n] - x[n] + behind,
                 pull = gap * precision;
    gradient[own->reach + n] -= pull;
    gradient[n] += pull;
    gradient[own->activity + n] -= pull * lag;
    pulls += pull;
    by_lag += pull * behind;
    spread += pull * gap;
  }
  gradient[own->mu_a] += pulls * lag;
  gradient[own->s_try] -= by_lag;
  gradient[s_pf] += spread - (double)(end - first);
  return -spread / 2 - (double)(end - first) * x[s_pf];
}

static double popularities(const prior_point *at, size_t first, size_t end) {
  const judge *data = at->judge;
  const popularity_model *own = data->own;
  const double *x = at->x, slope = x[own->slope],
               precision = 1 / square(at->scale[own->s_b]);
  double *gradient = at->gradient, by_slope = 0, spread = 0, count = 0;
  for (size_t q = first; q < end; q++) {
    if (!own->spec.offered[q]) continue;
    const size_t own_at = data->coordinate_of[own->popularity + q];
    const double seen = seen_difficulty(data, q, x);
    const double gap = x[own_at] - slope * seen, pull = gap * precision;
    gradient[own_at] -= pull;
    if (!data->spec.rated[q])
      add_slope(gradient, data->coordinate_of[data->difficulty + q],
                pull * slope);
    by_slope += pull * seen;
    spread += pull * gap;
    count++;
  }
  gradient[own->slope] += by_slope;
  gradient[own->s_b] += spread - count;
  return -spread / 2 - count * x[own->s_b];
}

double popularity_members_prior(const prior_point *at, int side, size_t first,
                                size_t end) {
  const popularity_model *own = at->judge->own;
  if (side == PROBLEMS) return popularities(at, first, end);
  return activities(at, first, end) +
         (own->spec.failures == ALL_FAILURES ? 0 : reaches(at, first, end));
}

/* The coordinate is the log of a gamma(2) value, which keeps it off zero. */
static double spread_prior(const prior_point *at, size_t coordinate) {
  const double rate = 2;
  at->gradient[coordinate] += 2 - rate * at->scale[coordinate];
  return 2 * at->x[coordinate] - rate * at->scale[coordinate];
}

double popularity_hyperprior(const prior_point *at) {
  const popularity_model *own = at->judge->own;
  const double total = normal_prior(at, own->mu_a, -1, 2) +
                       normal_prior(at, own->slope_a, 0, 2) +
                       normal_prior(at, own->slope, 0, 2) +
                       spread_prior(at, own->s_a) + spread_prior(at, own->s_b);
  if (own->spec.failures != SOME_FAILURES) return total;
  /* r is uniform. */
  const double logit = at->x[own->r];
  at->gradient[own->r] -= tanh(logit / 2);
  return total + half_normal_prior(at, own->s_try, 1) + logit -
         2 * log1p_exp(logit);
}
