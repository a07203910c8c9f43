#ifndef HMCFIT_SKILL_KERNEL_ROWS_H
#define HMCFIT_SKILL_KERNEL_ROWS_H

/* The cells of kernel-rates.h, summed over one row. */

#include "skill/kernel-rates.h"

INLINE floats weights_at(const ready_row *row, const rate_run *run, size_t at) {
  return row->weight * load_floats(run->weight + at);
}

/* An untouched cell's log chance is minus its rate. */
INLINE void add_untouched(running_rates *sum, const ready_row *row,
                          const rate_run *run, const curve_form form) {
  size_t at = 0;
  for (; at + FLOATS <= run->count; at += FLOATS)
    add_tries(sum, run, at,
              earned_at(row, run, at, weights_at(row, run, at), form),
              splat(-1), form);
  if (at < run->count) {
    const floats weight =
        keep(first_lanes(run->count - at), weights_at(row, run, at));
    add_tries(sum, run, at, earned_at(row, run, at, weight, form), splat(-1),
              form);
  }
  sum->value = sum->by_log_weight;
}

INLINE void add_recorded(running_rates *sum, const ready_row *row,
                         const row_cells *cells, size_t at, earned_rate earned,
                         floats any, ints lanes, const bool has_outcomes,
                         const curve_form form) {
  const rate_run *run = &cells->recorded;
  add_records(sum, run, at, earned, choose(lanes, any, splat(1)),
              keep(lanes, splat(cells->untouched_includes_recorded)), form);
  if (has_outcomes)
    any *= add_outcomes(sum, row, run, at, lanes,
                        lanes_before(cells->solved, at), form);
  multiply_in(&sum->product, any, lanes);
}

INLINE rate_sum rates_with(const rate_row *given, const row_cells *cells,
                           const bool has_outcomes, const curve_form form) {
  const ready_row row = make_ready(given);
  const rate_run *run = &cells->recorded;
  running_rates sum = {.product.mantissa = splat(1)};
  add_untouched(&sum, &row, cells->untouched, form);
  earned_rate earned = earned_at(&row, run, 0, weights_at(&row, run, 0), form);
  size_t at = 0;
  /* Working a vector ahead shortens the chain that each step waits on. */
  for (; at + FLOATS < run->count; at += FLOATS) {
    const earned_rate next = earned_at(
        &row, run, at + FLOATS, weights_at(&row, run, at + FLOATS), form);
    add_recorded(&sum, &row, cells, at, earned,
                 chance_of_any(earned.rate, splat(row.stray)), ~(ints){0},
                 has_outcomes, form);
    earned = next;
  }
  if (run->count > 0)
    add_recorded(&sum, &row, cells, at, earned,
                 chance_of_any(earned.rate, splat(row.stray)),
                 first_lanes(run->count - at), has_outcomes, form);
  return finish_rates(&sum, given);
}

KERNEL rate_sum sum_rates(const rate_row *row, const row_cells *cells) {
  return row->has_outcomes ? WITH_FORM(row, rates_with, row, cells, true)
                           : WITH_FORM(row, rates_with, row, cells, false);
}

INLINE float total_with(const rate_row *given, const rate_run *run,
                        const curve_form form) {
  const ready_row row = make_ready(given);
  running_rates sum = {0};
  add_untouched(&sum, &row, run, form);
  const four_floats parts = fold(sum.value);
  return -((parts[0] + parts[2]) + (parts[1] + parts[3]));
}

KERNEL float total_rate(const rate_row *row, const rate_run *run) {
  return WITH_FORM(row, total_with, row, run);
}

#endif
