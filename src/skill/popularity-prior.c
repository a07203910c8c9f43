#include "skill/popularity-prior.h"

#include "skill/prior.h"

/* Where the model has no reach or no accuracy, skill stands in its place, and
 * those terms are zero. */
static double users(const prior_point *at, size_t first, size_t end) {
  const judge *data = at->judge;
  const popularity_model *own = data->own;
  const bool has_reach = own->spec.failures != ALL_FAILURES;
  const double *x = at->x, count = (double)(end - first);
  const double mu_a = x[own->mu_a], mu_pf = x[data->mu_pf],
               slope = x[own->slope_a];
  const double lag = has_reach ? own->spec.practice * at->scale[own->s_try] : 0;
  const double precision = 1 / square(at->scale[own->s_a]);
  const double form_precision =
      1 / square(own->spec.form_sd * at->scale[data->s_pf]);
  const double signs = has_reach + (own->spec.failures == SOME_FAILURES);
  double *gradient = at->gradient;
  double pulls = 0, by_mu_a = 0, by_slope = 0, by_lag = 0, spread = 0,
         form_spread = 0;
  for (size_t n = first; n < end; n++) {
    const double busy = x[own->activity + n] - mu_a,
                 form = x[own->reach + n] + lag * busy;
    const double gap = busy - slope * (form - mu_pf), pull = gap * precision;
    const double form_pull = (form - x[n]) * form_precision;
    const double by_form = pull * slope - form_pull,
                 by_busy = by_form * lag - pull;
    gradient[n] += form_pull;
    gradient[own->reach + n] += by_form;
    gradient[own->activity + n] += by_busy;
    by_mu_a -= by_busy;
    by_lag += by_form * busy;
    pulls += pull;
    by_slope += pull * (form - mu_pf);
    spread += pull * gap;
    const double miss = x[own->accuracy + n] - x[n];
    gradient[own->accuracy + n] -= miss * form_precision;
    gradient[n] += miss * form_precision;
    form_spread += form_pull * (form - x[n]) + square(miss) * form_precision;
  }
  gradient[own->mu_a] += by_mu_a;
  gradient[data->mu_pf] -= pulls * slope;
  gradient[own->slope_a] += by_slope;
  gradient[own->s_try] += by_lag * lag;
  gradient[own->s_a] += spread - count;
  gradient[data->s_pf] += form_spread - signs * count;
  return -(spread + form_spread) / 2 -
         count * (x[own->s_a] + signs * x[data->s_pf]);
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
    const double difficulty = difficulty_of(data, q, x);
    const double gap = x[own_at] - slope * difficulty, pull = gap * precision;
    gradient[own_at] -= pull;
    add_slope(gradient, data->coordinate_of[data->difficulty + q],
              pull * slope);
    by_slope += pull * difficulty;
    spread += pull * gap;
    count++;
  }
  gradient[own->slope] += by_slope;
  gradient[own->s_b] += spread - count;
  return -spread / 2 - count * x[own->s_b];
}

double popularity_members_prior(const prior_point *at, int side, size_t first,
                                size_t end) {
  return (side == USERS ? users : popularities)(at, first, end);
}

/* A smooth wall. Below it a scale would change little in the ranking, but would
 * make a funnel of the posterior. */
static double kept_above(const prior_point *at, size_t coordinate,
                         double floor) {
  const double excess = square(square(square(floor / at->scale[coordinate])));
  at->gradient[coordinate] += 8 * excess;
  return -excess;
}

static double spread_prior(const prior_point *at, size_t coordinate) {
  return half_normal_prior(at, coordinate, 1.5) +
         kept_above(at, coordinate, 0.3);
}

/* Narrows a half-normal(1) to a half-normal(0.25). A small judge could
 * otherwise be read as all popularity and no reach, a long ridge that says
 * nothing. */
static double narrowed(const prior_point *at, size_t coordinate) {
  const double excess = 7.5 * square(at->scale[coordinate]);
  at->gradient[coordinate] -= 2 * excess;
  return -excess;
}

double popularity_hyperprior(const prior_point *at) {
  const popularity_model *own = at->judge->own;
  const double total =
      normal_prior(at, own->mu_a, -1, 2) +
      normal_prior(at, own->slope_a, 0, 3) +
      normal_prior(at, own->slope, 0, 3) + spread_prior(at, own->s_a) +
      spread_prior(at, own->s_b) + kept_above(at, own->s_try, 0.035) +
      narrowed(at, own->s_try) + kept_above(at, at->judge->s_pf, 0.08) +
      normal_prior(at, own->stray, -7, 1);
  if (own->spec.failures != SOME_FAILURES) return total;
  /* q_shown is beta(2, 1), and its coordinate the logit. */
  const double logit = at->x[own->shown];
  at->gradient[own->shown] += 2 - 3 * logistic(logit);
  return total + 2 * logit - 3 * log1p_exp(logit) +
         half_normal_prior(at, own->s_try, 1);
}
