#ifndef HMCFIT_SKILL_KERNEL_CHANCES_H
#define HMCFIT_SKILL_KERNEL_CHANCES_H

/* One user against one problem, with a lane a draw. */

#include "skill/kernel-rates.h"
#include "skill/kernels.h"

INLINE floats chance_at(const pair_draws *pair, size_t at) {
  const floats gap =
      load_floats(pair->level + at) - load_floats(pair->difficulty + at);
  return lower_tail(
      tail_of(gap * load_floats(pair->inverse_sigma + at), pair->logit));
}

KERNEL void success_chances(const pair_draws *pair, float *chances) {
  for (size_t at = 0; at < pair->count; at += FLOATS) {
    const floats success = chance_at(pair, at),
                 r = times_column(1, pair->r, at);
    store_floats(chances + at, success / (r + (1.0F - r) * success) *
                                   times_column(1, pair->user_weight, at));
  }
}

KERNEL void record_chances(const pair_draws *pair, float *chances) {
  for (size_t at = 0; at < pair->count; at += FLOATS) {
    const floats weight = pair->exposure * load_floats(pair->user_weight + at) *
                          load_floats(pair->problem_weight + at);
    const floats stray =
        keep(negative_lanes(0.0F - weight), load_floats(pair->stray + at));
    const floats chance = chance_of_any(weight * chance_at(pair, at), stray) *
                          load_floats(chances + at);
    store_floats(chances + at, chance);
  }
}

KERNEL double sum_chances(const float *chances, size_t count) {
  doubles sum = {0};
  for (size_t at = 0; at < count; at += FLOATS)
    sum += widen(keep(first_lanes(smaller(FLOATS, count - at)),
                      load_floats(chances + at)));
  return sum_doubles(sum);
}

#endif
