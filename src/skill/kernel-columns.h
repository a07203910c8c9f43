#ifndef HMCFIT_SKILL_KERNEL_COLUMNS_H
#define HMCFIT_SKILL_KERNEL_COLUMNS_H

/* Making ready the columns that a row meets. */

#include "math/scalar.h"
#include "math/simd-quads.h"
#include "skill/kernels.h"

KERNEL void exponentiate(float *to, const float *from, float factor,
                         float limit, size_t count) {
  for (size_t at = 0; at < count; at += FLOATS) {
    const floats power = factor * load_floats(from + at);
    store_floats(to + at,
                 keep(power != -INFINITY, held_exponential(power, limit)));
  }
}

KERNEL float largest_size(const float *x, size_t count) {
  floats sizes = {0};
  for (size_t at = 0; at < count; at += FLOATS) {
    const floats size =
        keep(lanes_before(count, at), absolute(load_floats(x + at)));
    sizes = choose(size > sizes, size, sizes);
  }
  float largest = 0;
  for (size_t i = 0; i < FLOATS; i++)
    largest = sizes[i] > largest ? sizes[i] : largest;
  return largest;
}

INLINE void combine_vectors(float *to, const float *factors, size_t rows,
                            const float *from, size_t stride,
                            const size_t vectors) {
  floats sums[8] = {{0}};
  for (size_t k = 0; k < rows; k++, from += stride) {
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors; i++)
      sums[i] += factors[k] * load_floats(from + i * FLOATS);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < vectors; i++) store_floats(to + i * FLOATS, sums[i]);
}

/* Several sums at once do not wait on one another. */
KERNEL void combine(float *to, const float *factors, size_t rows,
                    const float *from, size_t stride, size_t count) {
  enum { SOME = COLUMN_BLOCK / FLOATS, MANY = SOME < 8 ? 2 * SOME : SOME };
  size_t at = 0;
  for (; at + COLUMN_BLOCK < count; at += (size_t)MANY * FLOATS)
    combine_vectors(to + at, factors, rows, from + at, stride, MANY);
  if (at < count)
    combine_vectors(to + at, factors, rows, from + at, stride, SOME);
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

KERNEL void gather_packed(const rate_run *run, const float *packed,
                          const uint32_t *listed, const float *factors) {
  const rate_run to = *run;
  for (size_t at = 0; at < to.count; at += FLOATS) {
    const quad_fields own = gather_quads(packed, listed + at);
    const floats weight = own.field[PACKED_WEIGHT];
    store_floats(to.weight + at,
                 factors ? weight * load_floats(factors + at) : weight);
    store_floats(to.tries.odds + at, own.field[PACKED_TRY_ODDS]);
    store_floats(to.outcomes.odds + at, own.field[PACKED_OUTCOME_ODDS]);
    store_floats(to.tries.level + at, own.field[PACKED_LEVEL]);
  }
}

KERNEL void multiply(float *x, const float *by, size_t count) {
  for (size_t at = 0; at < count; at += FLOATS)
    store_floats(x + at, keep(first_lanes(smaller(FLOATS, count - at)),
                              load_floats(x + at) * load_floats(by + at)));
}

KERNEL void spread(const even_nodes *nodes, const float *level,
                   const float *weights, size_t count, const float *mix,
                   size_t interests, double *sums) {
  for (size_t i = 0; i < count; i++, mix += interests) {
    double shares[STENCIL];
    double *to = sums + interests * stencil_weights(
                                        node_position(nodes, level[i]), shares);
    const double weight = weights[i];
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
