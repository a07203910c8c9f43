#include "skill/popularity-moves.h"

#include "skill/popularity-cells.h"

/* Every problem more popular, and every user less active. */
static double trade(const judge *data, double amount, double *x) {
  const popularity_model *own = data->own;
  for (size_t q = 0; q < data->spec.count[PROBLEMS]; q++) {
    if (own->spec.offered[q])
      x[data->coordinate_of[own->popularity + q]] += amount;
  }
  for (size_t n = 0; n < data->spec.count[USERS]; n++)
    x[own->activity + n] -= amount;
  x[own->mu_a] -= amount;
  return 0;
}

typedef struct {
  double mu_pf, s_pf, mu_a, slope_a, s_a, lag;
} user_population;

static user_population users_at(const judge *data, const double *x) {
  const popularity_model *own = data->own;
  const double lag = own->spec.failures == ALL_FAILURES
                         ? 0
                         : own->spec.practice * exp(x[own->s_try]);
  return (user_population){x[data->mu_pf],  exp(x[data->s_pf]), x[own->mu_a],
                           x[own->slope_a], exp(x[own->s_a]),   lag};
}

/* Moves one of the population's coordinates, and every user with it, so that
 * each keeps their standardised place. Where records are few, that lets it go
 * much further than it could with the users held still. */
static double carry_users(const judge *data, size_t at, double amount,
                          double *x) {
  const popularity_model *own = data->own;
  const user_population from = users_at(data, x);
  x[at] += amount;
  const user_population to = users_at(data, x);
  const double wider = to.s_pf / from.s_pf, busier = to.s_a / from.s_a;
  for (size_t n = 0; n < data->spec.count[USERS]; n++) {
    const double busy = x[own->activity + n] - from.mu_a,
                 form = x[own->reach + n] + from.lag * busy - from.mu_pf;
    const double new_busy =
        to.slope_a * wider * form + busier * (busy - from.slope_a * form);
    const double skill = x[n] - from.mu_pf,
                 accuracy = x[own->accuracy + n] - from.mu_pf;
    x[own->activity + n] = to.mu_a + new_busy;
    x[own->reach + n] = to.mu_pf + wider * form - to.lag * new_busy;
    x[own->accuracy + n] = to.mu_pf + wider * accuracy;
    x[n] = to.mu_pf + wider * skill;
  }
  const double levels = (double)data->traits[USERS].count - 1;
  return (double)data->spec.count[USERS] * (levels * log(wider) + log(busier));
}

static double carry_problems(const judge *data, double slope, double log_factor,
                             double *x) {
  const popularity_model *own = data->own;
  const double factor = exp(log_factor);
  double count = 0;
  for (size_t q = 0; q < data->spec.count[PROBLEMS]; q++) {
    if (!own->spec.offered[q]) continue;
    double *popularity = x + data->coordinate_of[own->popularity + q];
    const double difficulty = difficulty_of(data, q, x);
    *popularity = (x[own->slope] + slope) * difficulty +
                  factor * (*popularity - x[own->slope] * difficulty);
    count++;
  }
  x[own->slope] += slope;
  x[own->s_b] += log_factor;
  return count * log_factor;
}

static const popularity_model *model_of(const judge *data) {
  return data->own;
}

static double by_mu_pf(const judge *data, double amount, double *x) {
  return carry_users(data, data->mu_pf, amount, x);
}

static double by_s_pf(const judge *data, double amount, double *x) {
  return carry_users(data, data->s_pf, amount, x);
}

static double by_s_try(const judge *data, double amount, double *x) {
  return carry_users(data, model_of(data)->s_try, amount, x);
}

static double by_mu_a(const judge *data, double amount, double *x) {
  return carry_users(data, model_of(data)->mu_a, amount, x);
}

static double by_slope_a(const judge *data, double amount, double *x) {
  return carry_users(data, model_of(data)->slope_a, amount, x);
}

static double by_s_a(const judge *data, double amount, double *x) {
  return carry_users(data, model_of(data)->s_a, amount, x);
}

static double by_slope(const judge *data, double amount, double *x) {
  return carry_problems(data, amount, 0, x);
}

static double by_s_b(const judge *data, double amount, double *x) {
  return carry_problems(data, 0, amount, x);
}

/* Where nearly everything within reach is tried, a user who reaches further and
 * is less active leaves much the same record, and so does a stronger one who
 * shows more failures. These two follow those ridges. */
static double along_reach(const judge *data, double amount, double *x) {
  const popularity_model *own = data->own;
  if (own->spec.failures == SOME_FAILURES)
    x[own->shown] += 2 * amount * exp(x[own->s_try] - x[data->usual_sigma]);
  return by_mu_pf(data, amount * exp(x[own->s_try]), x) +
         by_mu_a(data, -amount, x);
}

static double tilt(const judge *data, double amount, double *x) {
  return by_slope_a(data, amount, x) + by_slope(data, -amount, x);
}

const group_move popularity_moves[] = {
    {trade, 12, PROBLEMS, false}, {by_mu_pf, 5, USERS, true},
    {by_s_pf, 8, USERS, true},    {by_s_try, 8, USERS, true},
    {by_mu_a, 12, USERS, true},   {by_slope_a, 30, USERS, true},
    {by_s_a, 16, USERS, true},    {by_slope, 20, PROBLEMS, true},
    {by_s_b, 12, PROBLEMS, true}, {along_reach, 40, USERS, true},
    {tilt, 80, USERS, true},      {0}};
