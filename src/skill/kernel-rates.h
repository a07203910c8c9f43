#ifndef HMCFIT_SKILL_KERNEL_RATES_H
#define HMCFIT_SKILL_KERNEL_RATES_H

/* The cells of the model in which problems differ in popularity. */

#include "math/kernel-link.h"
#include "skill/kernels.h"

typedef struct {
  running_product product;
  floats value, by_level, by_log_inverse_sigma, by_log_weight, by_r;
} running_rates;

/* In sigmas. */
INLINE floats distance(const rate_row *row, const rate_run *run, size_t at) {
  return (row->level - load_floats(run->level + at)) *
         times_column(row->direction * row->inverse_sigma, run->inverse_sigma,
                      at);
}

INLINE link_tail rate_tail(const rate_row *row, const rate_run *run, size_t at,
                           const bool logit) {
  return tail_of(distance(row, run, at), logit);
}

INLINE ints lanes_from(const rate_run *run, size_t at) {
  return first_lanes(smaller(FLOATS, run->count - at));
}

INLINE void add_slopes(running_rates *sum, const rate_run *run, size_t at,
                       floats z, floats by_z) {
  sum->by_level +=
      run->inverse_sigma ? by_z * load_floats(run->inverse_sigma + at) : by_z;
  sum->by_log_inverse_sigma += by_z * z;
}

INLINE floats chance_of_none(floats rate) {
  return power_of_two(at_least(rate * -1.44269504F, -84.0F));
}

/* One less that, keeping its digits at small rates. */
INLINE floats chance_of_any(floats rate, floats none) {
  const floats series =
      1.0F + rate * (-0.5F + rate * (1.0F / 6 + rate * (-1.0F / 24)));
  return choose(negative_lanes(rate - 0.06F), rate * series, 1.0F - none);
}

/* `weight` is zero in any lane that is not an untouched cell. */
INLINE void add_none(running_rates *sum, const rate_run *run, size_t at,
                     link_tail tail, floats weight, const bool logit) {
  const floats rate = weight * lower_tail(tail);
  sum->value -= rate;
  sum->by_log_weight -= rate;
  add_slopes(sum, run, at, tail.z,
             -weight * tail.decay * density_factor(tail, logit));
}

INLINE floats weights_at(const rate_row *row, const rate_run *run, size_t at) {
  return row->weight * load_floats(run->weight + at);
}

INLINE void add_untouched(running_rates *sum, const rate_row *row,
                          const rate_run *run, const bool logit) {
  for (size_t at = 0; at < run->count; at += FLOATS)
    add_none(sum, run, at, rate_tail(row, run, at, logit),
             keep(lanes_from(run, at), weights_at(row, run, at)), logit);
}

/* The rate that skill earns, its derivative by z, and the chance of no record
 * once strays are added. */
typedef struct {
  floats z, rate, slope, none;
} earned_rate;

INLINE earned_rate earned_from(link_tail tail, floats weight,
                               const bool logit) {
  return (earned_rate){tail.z,
                       weight * lower_tail(tail),
                       weight * tail.decay * density_factor(tail, logit),
                       {0}};
}

INLINE void add_recorded(running_rates *sum, const rate_row *row,
                         const rate_run *run, size_t at, earned_rate earned,
                         ints lanes, float taken_back) {
  const floats some = chance_of_any(earned.rate + row->r, earned.none),
               by_r = keep(lanes, earned.none / some),
               by_earned = by_r + keep(lanes, splat(taken_back));
  multiply_in(&sum->product, some, lanes);
  sum->value += keep(lanes, splat(taken_back)) * earned.rate;
  sum->by_log_weight += by_earned * earned.rate;
  sum->by_r += by_r;
  add_slopes(sum, run, at, earned.z, by_earned * earned.slope);
}

INLINE rate_sum finish_rates(const running_rates *sum, const rate_row *row) {
  const four_floats slopes = sum_four(sum->by_level, sum->by_log_inverse_sigma,
                                      sum->by_log_weight, sum->by_r);
  return (rate_sum){total_log(&sum->product, sum->value),
                    slopes[0] * row->direction * row->inverse_sigma, slopes[1],
                    slopes[2], slopes[3]};
}

INLINE rate_sum rates_with(const rate_row *row, const rate_run *untouched,
                           const rate_run *run, float taken_back,
                           const bool logit) {
  running_rates sum = {.product.mantissa = splat(1)};
  add_untouched(&sum, row, untouched, logit);
  earned_rate earned[BATCH];
  for (size_t first = 0; first < run->count; first += (size_t)BATCH * FLOATS) {
    const size_t last = smaller(BATCH - 1, (run->count - first - 1) / FLOATS);
    for (size_t i = 0, at = first; i <= last; i++, at += FLOATS)
      earned[i] = earned_from(rate_tail(row, run, at, logit),
                              weights_at(row, run, at), logit);
    for (size_t i = 0; i <= last; i++)
      earned[i].none = chance_of_none(earned[i].rate + row->r);
    for (size_t i = 0; i < last; i++)
      add_recorded(&sum, row, run, first + i * FLOATS, earned[i], ~(ints){0},
                   taken_back);
    const size_t at = first + last * FLOATS;
    add_recorded(&sum, row, run, at, earned[last], lanes_from(run, at),
                 taken_back);
  }
  return finish_rates(&sum, row);
}

KERNEL rate_sum sum_rates(const rate_row *row, const rate_run *untouched,
                          const rate_run *recorded, bool includes_recorded) {
  return row->logit
             ? rates_with(row, untouched, recorded, includes_recorded, true)
             : rates_with(row, untouched, recorded, includes_recorded, false);
}

/* Under the logit link, r only shifts the log odds. */
INLINE void add_logit_outcomes(running_rates *sum, const rate_row *row,
                               const rate_run *run, size_t at, ints lanes,
                               ints won) {
  const floats z = distance(row, run, at);
  const link_tail tail = tail_of(z - row->log_r, true);
  const ints surprising = ~(negative_lanes(tail.z) ^ won);
  const floats miss =
      keep(lanes, choose(surprising, tail.rest, tail.decay * tail.rest));
  const floats pull = choose(won, miss, -miss);
  multiply_in(&sum->product, tail.rest, lanes);
  sum->product.power += keep(surprising & lanes, tail_power(tail.z, true));
  sum->by_r -= pull;
  add_slopes(sum, run, at, z, pull);
}

INLINE void add_probit_outcomes(running_rates *sum, const rate_row *row,
                                const rate_run *run, size_t at, ints lanes,
                                ints won) {
  const link_tail tail = rate_tail(row, run, at, false);
  const ints surprising = ~(negative_lanes(tail.z) ^ won);
  const floats density = density_factor(tail, false),
               slope = tail.decay * density;
  const floats chance = lower_tail(tail),
               either = row->r + (1 - row->r) * chance;
  const floats own =
      choose(surprising, tail.rest, 1.0F - tail.decay * tail.rest);
  const floats inverse = keep(lanes, 1.0F / (own * either)),
               over_either = own * inverse;
  const floats pull = choose(surprising, density, slope) * either * inverse;
  multiply_in(&sum->product,
              own * over_either * choose(won, splat(1), splat(row->r)), lanes);
  sum->product.power += keep(surprising & lanes, tail_power(tail.z, false));
  sum->by_r +=
      keep(~won & lanes, splat(1)) - row->r * (1.0F - chance) * over_either;
  add_slopes(sum, run, at, tail.z,
             choose(won, pull, -pull) - (1 - row->r) * slope * over_either);
}

INLINE void add_outcomes(running_rates *sum, const rate_row *row,
                         const rate_run *run, size_t at, ints lanes, ints won,
                         const bool logit) {
  if (logit) {
    add_logit_outcomes(sum, row, run, at, lanes, won);
  } else {
    add_probit_outcomes(sum, row, run, at, lanes, won);
  }
}

INLINE rate_sum outcomes_with(const rate_row *row, const rate_run *run,
                              size_t solved, const bool logit) {
  running_rates sum = {.product.mantissa = splat(1)};
  for (size_t at = 0; at < run->count; at += FLOATS)
    add_outcomes(&sum, row, run, at, lanes_from(run, at),
                 first_lanes(smaller(FLOATS, solved - smaller(at, solved))),
                 logit);
  return finish_rates(&sum, row);
}

KERNEL rate_sum sum_outcomes(const rate_row *row, const rate_run *recorded,
                             size_t solved) {
  return row->logit ? outcomes_with(row, recorded, solved, true)
                    : outcomes_with(row, recorded, solved, false);
}

KERNEL void combine(float *to, const float *factors, size_t rows,
                    const float *from, size_t stride, size_t count) {
  for (size_t at = 0; at < count; at += 2 * (size_t)FLOATS) {
    floats sums[2] = {{0}};
    const float *row = from + at;
#pragma GCC unroll 4
    for (size_t k = 0; k < rows; k++, row += stride) {
      sums[0] += factors[k] * load_floats(row);
      sums[1] += factors[k] * load_floats(row + FLOATS);
    }
    store_floats(to + at, sums[0]);
    store_floats(to + at + FLOATS, sums[1]);
  }
}

/* Storing whole vectors lets the kernels read them back without a stall. */
KERNEL void gather_cells(float *to, const float *from, const uint32_t *listed,
                         const float *factors, size_t count) {
  for (size_t at = 0; at < count; at += FLOATS) {
    floats x = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < FLOATS; i++) x[i] = from[listed[at + i]];
    store_floats(to + at, factors ? x * load_floats(factors + at) : x);
  }
}

KERNEL void multiply(float *x, const float *by, size_t count) {
  for (size_t at = 0; at < count; at += FLOATS)
    store_floats(x + at, keep(first_lanes(smaller(FLOATS, count - at)),
                              load_floats(x + at) * load_floats(by + at)));
}

KERNEL void spread(const even_nodes *nodes, const rate_run *members,
                   const float *mix, size_t interests, double *sums) {
  for (size_t i = 0; i < members->count; i++, mix += interests) {
    double shares[STENCIL];
    double *to =
        sums + interests * stencil_weights(
                               node_position(nodes, members->level[i]), shares);
    const double weight = members->weight[i];
    size_t k = 0;
    for (; k + DOUBLES <= interests; k += DOUBLES) {
      const doubles own = weight * load_widened(mix + k);
#pragma GCC unroll 8
      for (size_t j = 0; j < STENCIL; j++)
        store_doubles(to + j * interests + k,
                      load_doubles(to + j * interests + k) + shares[j] * own);
    }
    for (; k < interests; k++) {
#pragma GCC unroll 8
      for (size_t j = 0; j < STENCIL; j++)
        to[j * interests + k] += shares[j] * weight * mix[k];
    }
  }
}

#endif
