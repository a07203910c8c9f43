#include "models/skill-prior.h"

#include "math/scalar.h"

/* `count` coordinates from `first`, drawn from the population at `at`. */
static double population(size_t at, size_t first, size_t count, double df,
                         const double *x, double *gradient) {
  const double location = x[at], precision = exp(-2 * x[at + 1]);
  double penalty = 0, pull_sum = 0, spread = 0;
  for (size_t i = first; i < first + count; i++) {
    const double gap = x[i] - location;
    double pull = gap * precision;
    if (isfinite(df)) {
      penalty += (df + 1) * log1p(gap * pull / df);
      pull *= (df + 1) / (df + gap * pull);
    }
    gradient[i] -= pull;
    pull_sum += pull;
    spread += pull * gap;
  }
  gradient[at] += pull_sum;
  gradient[at + 1] += spread - (double)count;
  return -(isfinite(df) ? penalty : spread) / 2 - (double)count * x[at + 1];
}

static double difficulties(const judge *data, size_t first, size_t end,
                           const double *x, double *gradient) {
  double squares = 0;
  for (size_t q = first; q < end; q++) {
    const size_t at = data->sides[PROBLEMS].level_at[q];
    if (at == ABSENT) continue;
    const double gap = x[at] - data->spec.label[q];
    const double pull = gap / square(data->spec.label_sd[q]);
    gradient[at] -= pull;
    squares += gap * pull;
  }
  return -squares / 2;
}

/* Popularity is a regression on difficulty, through the origin. */
static double popularities(const judge *data, size_t first, size_t end,
                           const double *x, double *gradient) {
  const judge_side *problems = &data->sides[PROBLEMS];
  const size_t at = data->spec.popularity_population;
  const double slope = x[at], precision = exp(-2 * x[at + 1]);
  double by_slope = 0, spread = 0;
  for (size_t q = first; q < end; q++) {
    const double level = level_of(data, PROBLEMS, q, x);
    const double gap = x[problems->spec.odds_at + q] - slope * level;
    const double pull = gap * precision;
    gradient[problems->spec.odds_at + q] -= pull;
    if (problems->level_at[q] != ABSENT) {
      gradient[problems->level_at[q]] += pull * slope;
    }
    by_slope += pull * level;
    spread += pull * gap;
  }
  gradient[at] += by_slope;
  gradient[at + 1] += spread - (double)(end - first);
  return -spread / 2 - (double)(end - first) * x[at + 1];
}

double members_prior(const judge *data, int side, size_t first, size_t end,
                     const double *x, double *gradient) {
  const skill_spec *spec = &data->spec;
  const skill_side_spec *own = &spec->sides[side];
  const size_t count = end - first;
  double total = 0;
  if (side == USERS) {
    total += population(spec->skill_population, first, count, spec->skill_df, x,
                        gradient);
    if (!data->popularity) return total;
    return total + population(spec->activity_population, own->odds_at + first,
                              count, INFINITY, x, gradient);
  }
  total += difficulties(data, first, end, x, gradient);
  if (data->popularity) total += popularities(data, first, end, x, gradient);
  if (own->log_sigma_at == ABSENT) return total;
  return total + population(spec->sigma_population, own->log_sigma_at + first,
                            count, INFINITY, x, gradient);
}

static double normal(size_t at, double sd, const double *x, double *gradient) {
  gradient[at] -= x[at] / square(sd);
  return -square(x[at] / sd) / 2;
}

/* The coordinate is the log of the half-normal value. */
static double half_normal(size_t at, double sd, const double *x,
                          double *gradient) {
  const double squared = square(exp(x[at]) / sd);
  gradient[at] += 1 - squared;
  return x[at] - squared / 2;
}

static double hyperpriors(const judge *data, const double *x,
                          double *gradient) {
  const skill_spec *spec = &data->spec;
  double total = normal(spec->skill_population, 1, x, gradient) +
                 half_normal(spec->skill_population + 1, 1, x, gradient);
  if (spec->log_sigma_at != ABSENT) {
    total += half_normal(spec->log_sigma_at, 1, x, gradient);
  } else {
    total += half_normal(spec->sigma_population, 1, x, gradient) +
             half_normal(spec->sigma_population + 1, 0.5, x, gradient);
  }
  if (!data->popularity) return total;
  return total + normal(spec->activity_population, 5, x, gradient) +
         half_normal(spec->activity_population + 1, 2, x, gradient) +
         normal(spec->popularity_population, 5, x, gradient) +
         half_normal(spec->popularity_population + 1, 2, x, gradient);
}

double whole_prior(const judge *data, const double *x, double *gradient) {
  double total = hyperpriors(data, x, gradient);
  for (int side = 0; side < SIDES; side++) {
    total +=
        members_prior(data, side, 0, data->sides[side].spec.count, x, gradient);
  }
  return total;
}
