#ifndef HMCFIT_SKILL_KERNEL_CELLS_H
#define HMCFIT_SKILL_KERNEL_CELLS_H

/* The cells of the model in which users skip all problems alike. */

#include "math/kernel-link.h"
#include "skill/kernels.h"

/* A cell's term is log(factor * 2^power). */
typedef struct {
  floats factor, power, by_z, by_log_odds;
} cell_term;

INLINE cell_term term_of(link_tail tail, floats odds, const cell_kind kind,
                         const bool logit) {
  const floats zero = {0};
  const ints below = negative_lanes(tail.z);
  const floats density = density_factor(tail, logit);
  const floats small = tail.decay * tail.rest, slope = tail.decay * density;
  if (kind == CELL_EITHER) {
    const floats fails = odds * lower_tail(tail);
    const floats inverse = 1.0F / (1.0F + fails);
    return (cell_term){1.0F + fails, zero, odds * slope * inverse,
                       fails * inverse};
  }
  const floats factor = choose(below, tail.rest, 1.0F - small);
  return (cell_term){factor, keep(below, tail_power(tail.z, logit)),
                     choose(below, density, slope) / factor, zero};
}

INLINE void add_term(running_product *product, cell_term term, ints lanes,
                     const cell_kind kind) {
  multiply_in(product, term.factor, lanes);
  if (kind == CELL_SUCCESS) product->power += keep(lanes, term.power);
}

typedef struct {
  running_product product;
  floats logs, by_level, by_log_inverse_sigma, by_log_odds;
} running_sum;

INLINE void add_cells(running_sum *sum, const cell_run *run, size_t at,
                      link_tail tail, float inverse_sigma, float odds,
                      ints lanes, const cell_kind kind, const bool logit) {
  cell_term term =
      term_of(tail, times_column(odds, run->odds, at), kind, logit);
  if (run->weight) {
    const floats weight = load_floats(run->weight + at);
    const floats logs = logarithm(term.factor) + term.power * (float)LOG_TWO;
    sum->logs += keep(lanes, weight * logs);
    term.by_z *= weight;
    term.by_log_odds *= weight;
  } else {
    add_term(&sum->product, term, lanes, kind);
  }
  const floats slope = times_column(inverse_sigma, run->inverse_sigma, at);
  sum->by_level += keep(lanes, term.by_z * slope);
  sum->by_log_inverse_sigma += keep(lanes, term.by_z * tail.z);
  if (kind != CELL_SUCCESS) sum->by_log_odds += keep(lanes, term.by_log_odds);
}

INLINE link_tail tail_at(const cell_row *row, const cell_run *run, size_t at,
                         float inverse_sigma, const bool logit) {
  const floats gap = row->level - load_floats(run->level + at);
  return tail_of(gap * times_column(inverse_sigma, run->inverse_sigma, at),
                 logit);
}

/* Every kind but success is written for the z of the losing side. */
INLINE void add_run(running_sum *sum, const cell_row *row, const cell_run *run,
                    const cell_kind kind, const bool logit) {
  const float side = run->kind == CELL_SUCCESS ? 1.0F : -1.0F;
  const float inverse_sigma = side * row->direction * row->inverse_sigma;
  link_tail tails[BATCH];
  for (size_t first = 0; first < run->count; first += (size_t)BATCH * FLOATS) {
    const size_t last = smaller(BATCH - 1, (run->count - first - 1) / FLOATS);
    for (size_t i = 0; i <= last; i++) {
      tails[i] = tail_at(row, run, first + i * FLOATS, inverse_sigma, logit);
    }
    for (size_t i = 0; i < last; i++) {
      add_cells(sum, run, first + i * FLOATS, tails[i], inverse_sigma,
                row->odds, ~(ints){0}, kind, logit);
    }
    const size_t at = first + last * FLOATS;
    add_cells(sum, run, at, tails[last], inverse_sigma, row->odds,
              first_lanes(run->count - at), kind, logit);
  }
}

INLINE cell_sum sum_runs(const cell_row *row, const cell_run *runs,
                         size_t count, const bool logit) {
  running_sum sum = {.product.mantissa = splat(1)};
  for (const cell_run *run = runs; run < runs + count; run++) {
    if (run->kind == CELL_EITHER) {
      add_run(&sum, row, run, CELL_EITHER, logit);
    } else {
      add_run(&sum, row, run, CELL_SUCCESS, logit);
    }
  }
  const four_floats slopes = sum_four(sum.by_level, sum.by_log_inverse_sigma,
                                      sum.by_log_odds, splat(0));
  return (cell_sum){total_log(&sum.product, sum.logs), slopes[0], slopes[1],
                    slopes[2]};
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
        const link_tail tail = tail_of(
            (level - users->level[user]) * shared->inverse_sigma, logit);
        const floats odds = splat(users->odds ? users->odds[user] : 1);
        add_term(&eithers, term_of(tail, odds, CELL_EITHER, logit), all,
                 CELL_EITHER);
        add_term(&failures, term_of(tail, odds, CELL_SUCCESS, logit), all,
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

#endif
