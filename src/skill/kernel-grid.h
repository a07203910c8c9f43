#ifndef HMCFIT_SKILL_KERNEL_GRID_H
#define HMCFIT_SKILL_KERNEL_GRID_H

/* The cells of kernel-rates.h, for a whole judge in one pass. */

#include "skill/kernel-rates.h"

INLINE void add_to(float *sums, floats x) {
  store_floats(sums, load_floats(sums) + x);
}

/* Leaves in `sum` these cells' own slopes by their members. */
INLINE void add_grid_cells(running_rates *sum, const cell_grid *grid,
                           const ready_row *row, size_t user, size_t at,
                           const bool has_outcomes, const curve_form form) {
  const rate_run *run = &grid->problems;
  const size_t cell = user * grid->stride + at;
  const floats state = load_floats(grid->state + cell),
               weight = row->weight * load_floats(run->weight + at) *
                        load_floats(grid->exposure + cell);
  const ints recorded = negative_lanes(0.5F - state);
  const earned_rate earned = earned_at(row, run, at, weight, form);
  floats any =
      choose(recorded, chance_of_any(earned.rate, splat(row->stray)), splat(1));
  /* The compiler can drop an addition to minus zero. */
  sum->tries.by_level = sum->outcomes.by_level = sum->by_log_weight =
      splat(-0.0F);
  add_records(sum, run, at, earned, any, keep(~recorded, splat(-1)), form);
  if (has_outcomes)
    any *= add_outcomes(sum, row, run, at, recorded,
                        negative_lanes(1.5F - state), form);
  multiply_in(&sum->product, any, has_outcomes ? recorded : ~(ints){0});
}

INLINE void add_user(running_rates *sum, const cell_grid *grid, size_t user,
                     const bool has_outcomes, const curve_form form) {
  rate_row given = grid->shared;
  given.tries.level = grid->reach[user];
  given.outcomes.level = grid->accuracy[user];
  given.log_weight = grid->activity[user];
  const ready_row row = make_ready(&given);
  running_rates own = {0};
  for (size_t at = 0; at < grid->problems.count; at += FLOATS) {
    add_grid_cells(sum, grid, &row, user, at, has_outcomes, form);
    floats by_level = sum->tries.by_level * row.tries.inverse_sigma;
    if (has_outcomes)
      by_level += sum->outcomes.by_level * row.outcomes.inverse_sigma;
    add_to(grid->by_difficulty + at, -by_level);
    add_to(grid->by_popularity + at, sum->by_log_weight);
    own.tries.by_level += sum->tries.by_level;
    own.outcomes.by_level += sum->outcomes.by_level;
    own.by_log_weight += sum->by_log_weight;
  }
  const four_floats slopes = member_slopes(&own, &given);
  memcpy(grid->by_user + USER_SLOPES * user, &slopes, sizeof slopes);
}

/* Sums of single precision are moved to `value` after each user. */
INLINE rate_sum grid_with(const cell_grid *given, const bool has_outcomes,
                          const curve_form form) {
  const cell_grid grid = *given;
  running_rates sum = {.product.mantissa = splat(1)};
  doubles value = {0};
  for (size_t user = 0; user < grid.users; user++) {
    add_user(&sum, &grid, user, has_outcomes, form);
    value += widen(sum.value + sum.product.power * (float)LOG_TWO);
    sum.value = sum.product.power = (floats){0};
  }
  rate_sum total = finish_rates(&sum, &grid.shared);
  total.value += sum_doubles(value);
  return total;
}

KERNEL rate_sum sum_grid(const cell_grid *grid) {
  const rate_row *row = &grid->shared;
  return row->has_outcomes ? WITH_FORM(row, grid_with, grid, true)
                           : WITH_FORM(row, grid_with, grid, false);
}

#endif
