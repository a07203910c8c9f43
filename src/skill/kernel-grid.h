#ifndef HMCFIT_SKILL_KERNEL_GRID_H
#define HMCFIT_SKILL_KERNEL_GRID_H

/* The same cells as kernel-rates.h, for a whole judge in one pass. */

#include "skill/kernel-rates.h"

INLINE void add_to(float *sums, floats x) {
  store_floats(sums, load_floats(sums) + x);
}

INLINE void carry_over(running_rates *total, const running_rates *own) {
  total->by_level += own->by_level;
  total->by_log_weight += own->by_log_weight;
  total->by_log_inverse_sigma += own->by_log_inverse_sigma;
  total->by_r += own->by_r;
  total->value += own->value;
  total->product = own->product;
}

/* Sums of single precision are moved to `value` after each user. */
INLINE void add_user(const cell_grid *grid, size_t user, running_rates *tries,
                     running_rates *outcomes, doubles *value,
                     const bool has_outcomes, const bool logit) {
  rate_row row = grid->tries, outcome_row = grid->outcomes;
  row.level = grid->reach[user];
  row.weight = grid->activity[user];
  outcome_row.level = grid->accuracy[user];
  const rate_run run = {grid->problems, grid->difficulty, NULL,
                        grid->popularity};
  tries->by_level = tries->by_log_weight = tries->value = outcomes->by_level =
      (floats){0};
  for (size_t at = 0, cell = user * grid->stride; at < run.count;
       at += FLOATS, cell += FLOATS) {
    const floats state = load_floats(grid->state + cell),
                 weight = weights_at(&row, &run, at) *
                          load_floats(grid->exposure + cell);
    const ints recorded = negative_lanes(0.5F - state);
    const link_tail tail = rate_tail(&row, &run, at, logit);
    running_rates own = {.product = tries->product};
    add_none(&own, &run, at, tail, keep(~recorded, weight), logit);
    earned_rate earned = earned_from(tail, weight, logit);
    earned.none = chance_of_none(earned.rate + row.r);
    add_recorded(&own, &row, &run, at, earned, recorded, 0);
    carry_over(tries, &own);
    add_to(grid->by_popularity + at, own.by_log_weight);
    floats by_level = own.by_level * row.inverse_sigma;
    if (has_outcomes) {
      own = (running_rates){.product = outcomes->product};
      add_outcomes(&own, &outcome_row, &run, at, recorded,
                   negative_lanes(1.5F - state), logit);
      carry_over(outcomes, &own);
      by_level += own.by_level * outcome_row.inverse_sigma;
    }
    add_to(grid->by_difficulty + at, -by_level);
  }
  const four_floats sums =
      sum_four(tries->by_level * row.inverse_sigma, tries->by_log_weight,
               outcomes->by_level * outcome_row.inverse_sigma, splat(0));
  memcpy(grid->by_user + USER_SLOPES * user, &sums, sizeof sums);
  *value += widen(tries->value + outcomes->product.power * (float)LOG_TWO);
  tries->value = outcomes->product.power = (floats){0};
}

INLINE grid_sum grid_with(const cell_grid *given, const bool has_outcomes,
                          const bool logit) {
  const cell_grid grid = *given;
  running_rates tries = {.product.mantissa = splat(1)}, outcomes = tries;
  doubles value = {0};
  for (size_t user = 0; user < grid.users; user++)
    add_user(&grid, user, &tries, &outcomes, &value, has_outcomes, logit);
  grid_sum sum = {finish_rates(&tries, &grid.tries),
                  finish_rates(&outcomes, &grid.outcomes)};
  sum.tries.value += sum_doubles(value);
  return sum;
}

KERNEL grid_sum sum_grid(const cell_grid *grid) {
  if (grid->has_outcomes)
    return grid->tries.logit ? grid_with(grid, true, true)
                             : grid_with(grid, true, false);
  return grid->tries.logit ? grid_with(grid, false, true)
                           : grid_with(grid, false, false);
}

#endif
