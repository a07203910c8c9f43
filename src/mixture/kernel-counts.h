#ifndef HMCFIT_MIXTURE_KERNEL_COUNTS_H
#define HMCFIT_MIXTURE_KERNEL_COUNTS_H

/* A Dirichlet-multinomial's sums over counts and their tables. */

#include "math/simd-gamma.h"
#include "mixture/kernels.h"

/* The sum of 1 / (alpha + i) for i from 1 to count - 1 is about log(1 + v),
 * with v = (count - 1) / (alpha + 1/2), less a little where alpha is small. */
KERNEL seating rough_seating(const double *weight, const double *counts,
                             size_t count, double alpha) {
  const float unit = (float)(1 / (alpha + 0.5));
  floats cells = {0}, logs = {0}, shares = {0}, squares = {0};
  for (size_t i = 0; i < count; i += FLOATS) {
    const ints lanes = lanes_before(count, i);
    const floats own = keep(lanes, load_narrowed(weight + i)),
                 v = keep(lanes, load_narrowed(counts + i) - 1.0F) * unit,
                 whole = 1.0F + v, inverse = 1.0F / whole,
                 share = own * v * inverse;
    cells += own;
    logs += own * (logarithm(whole) + (v - (whole - 1.0F)) * inverse);
    shares += share;
    squares += share + share * inverse;
  }
  const four_floats sums = sum_four(cells, logs, shares, squares);
  const double harmonic = sums[1] - sums[3] / (24 * square(alpha + 0.5) + 4.2);
  return (seating){sums[0], sums[0] + alpha * harmonic,
                   harmonic - alpha * unit * sums[2]};
}

INLINE doubles rising_term(const rising_run *run, size_t at,
                           const bool is_slope) {
  const doubles x = load_doubles(run->counts + at) + run->alpha;
  return run->sign *
         ((is_slope ? digammas(x) : log_gammas(x, x[0] >= LEAST_FOR_STIRLING)) -
          run->base);
}

INLINE void write_terms(rising_run run, double *out, const bool is_slope) {
  static const double lane[] = {0, 1, 2, 3, 4, 5, 6, 7};
  for (size_t at = 0; at < run.count; at += DOUBLES) {
    const wide_bits inside =
        (wide_bits)(load_doubles(lane) < (double)(ptrdiff_t)(run.count - at));
    store_doubles(
        out + at,
        (doubles)((inside & (wide_bits)rising_term(&run, at, is_slope)) |
                  (~inside & (wide_bits)load_doubles(out + at))));
  }
}

KERNEL void rising_terms(const rising_run *run, bool is_slope, double *out) {
  if (is_slope) {
    write_terms(*run, out, true);
  } else {
    write_terms(*run, out, false);
  }
}

/* This many chances of a table multiply without underflow. */
enum { TABLES_A_LOG = 12 };

KERNEL void score_tables(const shared_tables *others, const seated_cell *first,
                         const seated_cell *end, double *scores) {
  for (size_t k = 0; k < others->tables.rows; k += DOUBLES) {
    const doubles one = 1 + (doubles){0},
                  before = load_doubles(others->sums + k);
    doubles score = load_doubles(scores + k), all = before, above = one,
            below = one;
    size_t factors = 0;
    for (const seated_cell *cell = first; cell < end; cell++) {
      doubles own = load_doubles(column(&others->tables, cell->category) + k);
      for (ptrdiff_t left = (ptrdiff_t)cell->tables; left > 0;
           left--, own += 1, all += 1) {
        above *= own;
        below *= all;
        if (++factors % TABLES_A_LOG > 0) continue;
        score += wide_logarithm(above / below);
        above = below = one;
      }
    }
    store_doubles(scores + k,
                  score + wide_logarithm(above / below) +
                      (all - before) * load_doubles(others->log_mass + k));
  }
}

#endif
