#ifndef HMCFIT_MATH_KERNEL_TILES_H
#define HMCFIT_MATH_KERNEL_TILES_H

/* Matrix products and Cholesky factors, TILE columns at a time. */

#include <math.h>

#include "math/kernel-vectors.h"
#include "math/kernels.h"

/* Only AVX-512 has the registers for more than one vector of rows. */
enum { TILE_HEIGHT = DOUBLES == 8 ? 3 : 1 };

/* The right-hand factor of a product, which is read one number at a time. */
typedef struct {
  const double *values;
  size_t depth, down, across;
} multiplier;

INLINE multiplier transposed(const matrix *b, size_t depth) {
  return (multiplier){b->values, depth, b->stride, 1};
}

INLINE void add_tile(const matrix *sum, const matrix *a, multiplier b,
                     size_t row, size_t first, double sign,
                     const size_t height) {
  doubles tile[TILE][TILE_HEIGHT] = {{{0}}};
  const double *left = a->values + row, *right = b.values + first * b.across;
  for (size_t k = 0; k < b.depth; k++, left += a->stride, right += b.down) {
#pragma GCC unroll 8
    for (size_t j = 0; j < TILE; j++) {
#pragma GCC unroll 3
      for (size_t i = 0; i < height; i++)
        tile[j][i] += load_doubles(left + i * DOUBLES) * right[j * b.across];
    }
  }
  double *to = column(sum, first) + row;
  const size_t stride = sum->stride;
#pragma GCC unroll 8
  for (size_t j = 0; j < TILE; j++, to += stride) {
#pragma GCC unroll 3
    for (size_t i = 0; i < height; i++) {
      store_doubles(to + i * DOUBLES,
                    load_doubles(to + i * DOUBLES) + sign * tile[j][i]);
    }
  }
}

/* Adds `sign` times a b to TILE columns of `sum` from `first`, from `row` down.
 */
INLINE void add_tile_column(const matrix *sum, const matrix *a, multiplier b,
                            size_t row, size_t first, double sign) {
  const size_t rows = a->rows, tallest = (size_t)TILE_HEIGHT * DOUBLES;
  for (; row + tallest < rows + DOUBLES; row += tallest)
    add_tile(sum, a, b, row, first, sign, TILE_HEIGHT);
  for (; TILE_HEIGHT > 1 && row < rows; row += DOUBLES)
    add_tile(sum, a, b, row, first, sign, 1);
}

KERNEL void add_outer_product(const matrix *sum, const matrix *a,
                              const matrix *b) {
  for (size_t first = 0; first < b->rows; first += TILE) {
    add_tile_column(sum, a, transposed(b, a->columns), a == b ? first : 0,
                    first, 1);
  }
}

KERNEL void add_product(const matrix *sum, const matrix *a, const matrix *b) {
  const multiplier plain = {b->values, a->columns, 1, b->stride};
  for (size_t first = 0; first < b->columns; first += TILE)
    add_tile_column(sum, a, plain, 0, first, 1);
}

/* Factors a tile on the diagonal, and notes one over each pivot. */
INLINE bool factor_diagonal(double *tile, size_t stride, size_t size,
                            double *inverse) {
  for (size_t j = 0; j < size; j++) {
    double *pivot = tile + j * stride;
    if (!(pivot[j] > 0)) return false;
    const double reciprocal = 1 / pivot[j];
    for (size_t later = j + 1; later < size; later++) {
      const double share = pivot[later] * reciprocal;
      for (size_t i = 0; i < TILE; i += DOUBLES) {
        double *to = tile + later * stride + i;
        store_doubles(to, load_doubles(to) - share * load_doubles(pivot + i));
      }
    }
    inverse[j] = sqrt(reciprocal);
    for (size_t i = 0; i < TILE; i += DOUBLES) {
      store_doubles(pivot + i, load_doubles(pivot + i) * inverse[j]);
    }
  }
  return true;
}

KERNEL bool cholesky(const matrix *a) {
  for (size_t first = 0; first < a->rows; first += TILE) {
    add_tile_column(a, a, transposed(a, first), first, first, -1);
    double *tile = column(a, first) + first, inverse[TILE] = {0};
    const size_t size = a->rows - first < TILE ? a->rows - first : TILE;
    if (!factor_diagonal(tile, a->stride, size, inverse)) return false;
    for (size_t row = TILE; first + row < a->rows; row += DOUBLES) {
      doubles solved[TILE];
#pragma GCC unroll 8
      for (size_t j = 0; j < TILE; j++) {
        doubles part = load_doubles(tile + j * a->stride + row);
#pragma GCC unroll 8
        for (size_t k = 0; k < j; k++)
          part -= solved[k] * tile[k * a->stride + j];
        solved[j] = part * inverse[j];
        store_doubles(tile + j * a->stride + row, solved[j]);
      }
    }
  }
  return true;
}

KERNEL void add_rank_one(const matrix *a, size_t first, const double *x,
                         double factor) {
  for (size_t j = first; j < a->columns; j++) {
    add_scaled(column(a, j), factor * x[j], x, a->stride);
  }
}

KERNEL void add_combination(double *y, const matrix *a, const double *x) {
  for (size_t row = 0; row < a->rows; row += DOUBLES) {
    const double *from = a->values + row;
    doubles sums[4] = {load_doubles(y + row)};
    size_t j = 0;
    for (; j + 4 <= a->columns; j += 4) {
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; i++)
        sums[i] += x[j + i] * load_doubles(from + (j + i) * a->stride);
    }
    for (; j < a->columns; j++)
      sums[0] += x[j] * load_doubles(from + j * a->stride);
    store_doubles(y + row, (sums[0] + sums[1]) + (sums[2] + sums[3]));
  }
}

#endif
