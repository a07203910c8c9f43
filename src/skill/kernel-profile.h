#ifndef HMCFIT_SKILL_KERNEL_PROFILE_H
#define HMCFIT_SKILL_KERNEL_PROFILE_H

/* One problem against its users, with a lane for each difficulty. */

#include "skill/kernel-rates.h"

enum { WIDEST_POWER = 40 };

/* At a popularity of 0. */
INLINE floats rate_with_user(const rate_row *row, const rate_run *run,
                             size_t user, floats level, const bool logit) {
  const floats z = (level - run->tries.level[user]) * row->tries.inverse_sigma;
  return run->weight[user] * lower_tail(tail_of(z, logit));
}

INLINE floats rate_with_all(const rate_row *row, const rate_run *run,
                            floats level, const bool logit) {
  floats sum = {0};
  for (size_t user = 0; user < run->count; user++)
    sum += rate_with_user(row, run, user, level, logit);
  return sum;
}

/* Were the records a Poisson count with this `rate` at a popularity of 0, this
 * would be the mode of popularity. */
INLINE floats poisson_mode(float records, floats rate, floats mean,
                           float precision, floats *curvature) {
  const floats gap = at_least(logarithm(records / rate) - mean, 0);
  floats mode = mean - at_least(-gap, -records / precision);
  for (int step = 0; step < 3; step++) {
    const floats expected = rate * held_exponential(mode, WIDEST_POWER);
    *curvature = precision + expected;
    mode += (records - expected - precision * (mode - mean)) / *curvature;
  }
  return mode;
}

/* The log chance of the records and their outcomes. It adds their slope by
 * popularity. */
INLINE floats records_at(const rate_row *row, const row_cells *cells,
                         floats level, floats weight, floats *slope,
                         const bool logit) {
  const rate_run *run = &cells->recorded;
  const float shown = make_ready(row).shown;
  floats total = {0};
  for (size_t user = 0; user < run->count; user++) {
    const floats rate = weight * rate_with_user(row, run, user, level, logit),
                 any = chance_of_any(rate, splat(row->stray));
    *slope += (1.0F / any - 1.0F) * rate;
    total += logarithm(any);
    if (!row->has_outcomes) continue;
    const floats z =
        (level - run->outcomes.level[user]) * row->outcomes.inverse_sigma;
    const ints won = (ints){0} - (user < cells->solved);
    const outcome_terms own = logit ? logit_outcomes(z - row->log_shown, won)
                                    : probit_outcomes(z, shown, won);
    total += logarithm(own.factor) + own.power * (float)LOG_TWO;
  }
  return total;
}

/* One Newton step on the true density follows the Poisson's. */
INLINE void profile_with(const rate_row *row, const row_cells *cells,
                         rate_profile *profile, const bool logit) {
  const float precision = profile->prior_precision;
  for (size_t at = 0; at < PROFILE_NODES; at += FLOATS) {
    const floats level = load_floats(profile->level + at),
                 mean = load_floats(profile->prior_mean + at);
    const floats recorded = rate_with_all(row, &cells->recorded, level, logit),
                 untouched = at_least(
                     rate_with_all(row, cells->untouched, level, logit) -
                         (float)cells->untouched_includes_recorded * recorded,
                     1e-30F);
    floats curvature;
    const floats mode = poisson_mode((float)cells->recorded.count,
                                     untouched + recorded / 2, mean, precision,
                                     &curvature),
                 weight = held_exponential(mode, WIDEST_POWER),
                 pull = precision * (mode - mean);
    floats slope = -weight * untouched - pull;
    const floats density =
                     records_at(row, cells, level, weight, &slope, logit) -
                     weight * untouched - pull * (mode - mean) / 2,
                 log_sd = logarithm(curvature) / -2;
    store_floats(profile->centre + at, mode + slope / curvature);
    store_floats(profile->sd + at, held_exponential(log_sd, WIDEST_POWER));
    store_floats(profile->log_likelihood + at,
                 density + slope * slope / (2 * curvature) + log_sd);
  }
}

KERNEL void profile_rates(const rate_row *row, const row_cells *cells,
                          rate_profile *profile) {
  if (row->form == PROBIT) {
    profile_with(row, cells, profile, false);
  } else {
    profile_with(row, cells, profile, true);
  }
}

#endif
