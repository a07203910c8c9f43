#ifndef HMCFIT_KERNELS_CELLS_H
#define HMCFIT_KERNELS_CELLS_H

/* The skill model's cell arithmetic, which stands nowhere else. */

#include "kernels/kernels.h"
#include "kernels/simd.h"
#include "math/scalar.h"

enum { BATCH = 32 };

/* F(-|z|) = 2^power * rest, and F'(z) = 2^power * density. Keeping the power
 * apart leaves log F exact however far the tail. */
typedef struct {
  floats z, rest;
  floats decay; /* 2^power, held above the slow subnormal range */
} link_tail;

INLINE floats tail_power(floats z, const bool logit) {
  const float log2_e = 1.44269504F;
  return logit ? absolute(z) * -log2_e : z * z * (-log2_e / 2);
}

INLINE link_tail tail_of(floats z, const bool logit) {
  const floats decay = power_of_two(at_least(tail_power(z, logit), -84.0F));
  if (logit) return (link_tail){z, 1.0F / (1.0F + decay), decay};
  /* Mills's ratio, fitted by data-raw/kernel-polynomials.R. */
  const floats u = 1.0F / (1.0F + 0.25F * absolute(z)), u2 = u * u;
  const floats low = (0.0997354456F + 0.0997417823F * u) +
                     (0.0935104674F + 0.0797838244F * u) * u2;
  const floats high = (0.0739789312F + 0.00645881643F * u) +
                      (0.0861551329F - 0.0393649609F * u) * u2;
  return (link_tail){z, (low + high * (u2 * u2)) * u, decay};
}

/* A cell's term is log(factor * 2^power). */
typedef struct {
  floats factor, power, by_z, by_log_odds;
} cell_term;

INLINE cell_term term_of(link_tail tail, floats odds, const cell_kind kind,
                         const bool logit) {
  const floats zero = {0};
  if (kind == CELL_ATTEMPT) {
    const floats skip = 1.0F / (1.0F + odds);
    return (cell_term){skip, zero, zero, -odds * skip};
  }
  const ints below = negative_lanes(tail.z);
  const floats density = logit ? tail.rest * tail.rest : splat(0.398942280F);
  const floats small = tail.decay * tail.rest, slope = tail.decay * density;
  if (kind == CELL_EITHER) {
    const floats fails = odds * choose(below, small, 1.0F - small);
    const floats inverse = 1.0F / (1.0F + fails);
    return (cell_term){1.0F + fails, zero, odds * slope * inverse,
                       fails * inverse};
  }
  const floats factor = choose(below, tail.rest, 1.0F - small);
  return (cell_term){factor, keep(below, tail_power(tail.z, logit)),
                     choose(below, density, slope) / factor, zero};
}

/* Factors are multiplied, with the exponent taken out, in place of a log a
 * cell. Only weighted cells need their own logs. */
typedef struct {
  floats mantissa, power;
  ints exponent;
} running_product;

INLINE void multiply_in(running_product *product, cell_term term, ints lanes,
                        const cell_kind kind) {
  const floats next = product->mantissa * choose(lanes, term.factor, splat(1));
  product->exponent += exponent(next);
  product->mantissa = mantissa(next);
  if (kind == CELL_SUCCESS) product->power += keep(lanes, term.power);
}

typedef struct {
  running_product product;
  floats logs, by_level, by_log_sharpness, by_log_odds;
} running_sum;

INLINE floats times_column(float x, const float *column, size_t at) {
  return column ? x * load_floats(column + at) : splat(x);
}

INLINE void add_cells(running_sum *sum, const cell_run *run, size_t at,
                      link_tail tail, float sharpness, float odds, ints lanes,
                      const cell_kind kind, const bool logit) {
  cell_term term =
      term_of(tail, times_column(odds, run->odds, at), kind, logit);
  if (run->weight) {
    const floats weight = load_floats(run->weight + at);
    const floats logs = logarithm(term.factor) + term.power * (float)LOG_TWO;
    sum->logs += keep(lanes, weight * logs);
    term.by_z *= weight;
    term.by_log_odds *= weight;
  } else {
    multiply_in(&sum->product, term, lanes, kind);
  }
  if (kind != CELL_ATTEMPT) {
    const floats slope = times_column(sharpness, run->sharpness, at);
    sum->by_level += keep(lanes, term.by_z * slope);
    sum->by_log_sharpness += keep(lanes, term.by_z * tail.z);
  }
  if (kind != CELL_SUCCESS) sum->by_log_odds += keep(lanes, term.by_log_odds);
}

INLINE link_tail tail_at(const cell_row *row, const cell_run *run, size_t at,
                         float sharpness, const bool logit) {
  const floats gap = row->level - load_floats(run->level + at);
  return tail_of(gap * times_column(sharpness, run->sharpness, at), logit);
}

/* Every kind but success is written for the z of the losing side. Tails are
 * found a batch at a time: shorter chains of dependence keep more units busy.
 */
INLINE void add_run(running_sum *sum, const cell_row *row, const cell_run *run,
                    const cell_kind kind, const bool logit) {
  const float side = run->kind == CELL_SUCCESS ? 1.0F : -1.0F;
  const float sharpness = side * row->direction * row->sharpness;
  link_tail tails[BATCH];
  for (size_t first = 0; first < run->count; first += (size_t)BATCH * FLOATS) {
    const size_t last = smaller(BATCH - 1, (run->count - first - 1) / FLOATS);
    for (size_t i = 0; i <= last; i++) {
      tails[i] = tail_at(row, run, first + i * FLOATS, sharpness, logit);
    }
    for (size_t i = 0; i < last; i++) {
      add_cells(sum, run, first + i * FLOATS, tails[i], sharpness, row->odds,
                ~(ints){0}, kind, logit);
    }
    const size_t at = first + last * FLOATS;
    add_cells(sum, run, at, tails[last], sharpness, row->odds,
              first_lanes(run->count - at), kind, logit);
  }
}

INLINE cell_sum sum_runs(const cell_row *row, const cell_run *runs,
                         size_t count, const bool logit) {
  running_sum sum = {.product.mantissa = splat(1)};
  for (const cell_run *run = runs; run < runs + count; run++) {
    if (run->kind == CELL_EITHER) {
      add_run(&sum, row, run, CELL_EITHER, logit);
    } else if (run->kind == CELL_ATTEMPT) {
      add_run(&sum, row, run, CELL_ATTEMPT, logit);
    } else {
      add_run(&sum, row, run, CELL_SUCCESS, logit);
    }
  }
  const doubles powers =
      widen(sum.product.power) + widen(as_floats(sum.product.exponent));
  const doubles logs = widen(logarithm(sum.product.mantissa) + sum.logs);
  return (cell_sum){sum_doubles(powers * LOG_TWO + logs),
                    sum_doubles(widen(sum.by_level)),
                    sum_doubles(widen(sum.by_log_sharpness)),
                    sum_doubles(widen(sum.by_log_odds))};
}

KERNEL cell_sum sum_cells(const cell_row *row, const cell_run *runs,
                          size_t count) {
  return row->logit ? sum_runs(row, runs, count, true)
                    : sum_runs(row, runs, count, false);
}

INLINE void add_logs(double *sums, const running_product *product,
                     size_t count) {
  const floats logs = logarithm(product->mantissa);
  for (size_t i = 0; i < count; i++) {
    sums[i] +=
        logs[i] + LOG_TWO * ((double)product->power[i] + product->exponent[i]);
  }
}

/* Lanes are nodes. Users come a few hundred at a time, to keep sums precise. */
INLINE void tabulate(const cell_row *shared, const cell_run *users,
                     const float *node_level, size_t nodes, double *either,
                     double *failure, const bool logit) {
  enum { USERS_A_SUM = 256 };
  const ints all = ~(ints){0};
  for (size_t first = 0; first < users->count; first += USERS_A_SUM) {
    const size_t end = smaller(first + USERS_A_SUM, users->count);
    for (size_t at = 0; at < nodes; at += FLOATS) {
      const floats level = load_floats(node_level + at);
      running_product eithers = {.mantissa = splat(1)}, failures = eithers;
      for (size_t user = first; user < end; user++) {
        const link_tail tail =
            tail_of((level - users->level[user]) * shared->sharpness, logit);
        const floats odds = splat(users->odds ? users->odds[user] : 1);
        multiply_in(&eithers, term_of(tail, odds, CELL_EITHER, logit), all,
                    CELL_EITHER);
        multiply_in(&failures, term_of(tail, odds, CELL_SUCCESS, logit), all,
                    CELL_SUCCESS);
      }
      add_logs(either + at, &eithers, smaller(FLOATS, nodes - at));
      add_logs(failure + at, &failures, smaller(FLOATS, nodes - at));
    }
  }
}

KERNEL void tabulate_cells(const cell_row *shared, const cell_run *users,
                           const float *node_level, size_t nodes,
                           double *either, double *failure) {
  if (shared->logit) {
    tabulate(shared, users, node_level, nodes, either, failure, true);
  } else {
    tabulate(shared, users, node_level, nodes, either, failure, false);
  }
}

KERNEL double solve_chances(const pair_draws *pair, float *chances) {
  doubles sum = {0};
  for (size_t at = 0; at < pair->count; at += FLOATS) {
    const floats gap =
        load_floats(pair->skill + at) - load_floats(pair->difficulty + at);
    const link_tail tail =
        tail_of(gap * load_floats(pair->sharpness + at), pair->logit);
    const floats small = tail.decay * tail.rest;
    floats chance = choose(negative_lanes(tail.z), small, 1.0F - small);
    if (pair->user_odds) {
      const floats odds = load_floats(pair->user_odds + at) *
                          times_column(1, pair->problem_odds, at);
      chance *= odds / (1.0F + odds);
    }
    memcpy(chances + at, &chance, sizeof chance);
    sum += widen(keep(first_lanes(smaller(FLOATS, pair->count - at)), chance));
  }
  return sum_doubles(sum);
}

#endif
