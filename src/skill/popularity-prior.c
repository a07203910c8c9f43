#include "skill/popularity-prior.h"

#include "skill/prior.h"

/* Form is reach plus this times how much busier than usual the user is. */
static double lag_at(const popularity_model *own, double s_try) {
  return own->spec.failures == ALL_FAILURES ? 0 : own->spec.practice * s_try;
}

void reach_to_form(const void *data, double sign, double *x) {
  const judge *self = data;
  const popularity_model *own = self->own;
  const double lag = sign * lag_at(own, exp(x[own->s_try])),
               mu_a = x[own->mu_a];
  for (size_t n = 0; n < self->spec.count[USERS]; n++)
    x[own->reach + n] += lag * (x[own->activity + n] - mu_a);
}

void gradient_by_form(const void *data, const double *x, double *gradient) {
  const judge *self = data;
  const popularity_model *own = self->own;
  const double lag = lag_at(own, exp(x[own->s_try]));
  double by_mu_a = 0, by_s_try = 0;
  for (size_t n = 0; n < self->spec.count[USERS]; n++) {
    const double pull = lag * gradient[own->reach + n];
    gradient[own->activity + n] -= pull;
    by_mu_a += pull;
    by_s_try -= pull * (x[own->activity + n] - x[own->mu_a]);
  }
  gradient[own->mu_a] += by_mu_a;
  gradient[own->s_try] += by_s_try;
}

/* Where the model has no reach or no accuracy, skill stands in its place, and
 * those terms are zero. */
static double users(const prior_point *at, size_t first, size_t end) {
  const judge *data = at->judge;
  const popularity_model *own = data->own;
  const bool has_reach = own->spec.failures != ALL_FAILURES;
  const double *x = at->x, count = (double)(end - first);
  const double mu_a = x[own->mu_a], mu_pf = x[data->mu_pf],
               slope = x[own->slope_a];
  const double lag = lag_at(own, at->scale[own->s_try]);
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
    const size_t mean_at =
        data->spec.rated[q] ? NO_COORDINATE : own->mu_unrated;
    const double gap = x[own_at] - coordinate_or_zero(mean_at, x) -
                       slope * difficulty,
                 pull = gap * precision;
    add_slope(gradient, mean_at, pull);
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

/* A smooth wall. Where students work up a list and stop, s_try would otherwise
 * fall until each reach sat between cliffs, which gains nothing and mixes
 * badly. */
static double kept_above(const prior_point *at, size_t coordinate,
                         double floor) {
  const double excess = square(square(floor / at->scale[coordinate]));
  at->gradient[coordinate] += 4 * excess;
  return -excess;
}

/* A scale's coordinate is its log, so its prior is log-normal. */
double popularity_hyperprior(const prior_point *at) {
  const judge *data = at->judge;
  const popularity_model *own = data->own;
  const double total =
      (own->mu_unrated == NO_COORDINATE
           ? 0
           : normal_prior(at, own->mu_unrated, 0, 1)) +
      (data->spec.own_sigmas ? normal_prior(at, data->s_sigma, log(0.3), 0.35)
                             : 0) +
      normal_prior(at, data->mu_pf, 0, 0.3) +
      normal_prior(at, data->s_pf, log(0.22), 0.3) +
      normal_prior(at, data->usual_sigma, log(0.08), 0.4) +
      normal_prior(at, own->mu_a, -1, 2) +
      normal_prior(at, own->slope_a, 0, 2) +
      normal_prior(at, own->s_a, 0, 0.4) + normal_prior(at, own->slope, 0, 2) +
      normal_prior(at, own->s_b, log(0.8), 0.4) +
      normal_prior(at, own->stray, -7, 1) + kept_above(at, own->s_try, 0.05);
  if (own->spec.failures != SOME_FAILURES) return total;
  return total + normal_prior(at, own->shown, -0.5, 0.75) +
         normal_prior(at, own->s_try, log(0.1), 0.5);
}
