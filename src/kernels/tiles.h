#ifndef HMCFIT_KERNELS_TILES_H
#define HMCFIT_KERNELS_TILES_H

/* Matrix products and Cholesky factors, TILE columns at a time. */

#include <math.h>

#include "kernels/dense.h"
#include "kernels/kernels.h"

/* To columns `first` onwards of `sum`, from row `top` down, adds `sign` times
 * a b', using the first `depth` columns of a and b. */
INLINE void add_tile_column(const matrix *sum, const matrix *a, const matrix *b,
                            size_t depth, size_t top, size_t first,
                            double sign) {
  for (size_t row = top; row < a->rows; row += DOUBLES) {
    doubles tile[TILE] = {{0}};
    const double *left = a->values + row, *right = b->values + first;
    for (size_t k = 0; k < depth; k++, left += a->stride, right += b->stride) {
      const doubles part = load_doubles(left);
#pragma GCC unroll 8
      for (size_t j = 0; j < TILE; j++) tile[j] += part * right[j];
    }
#pragma GCC unroll 8
    for (size_t j = 0; j < TILE; j++) {
      double *to = column(sum, first + j) + row;
      store_doubles(to, load_doubles(to) + sign * tile[j]);
    }
  }
}

KERNEL void add_product(const matrix *sum, const matrix *a, const matrix *b) {
  for (size_t first = 0; first < b->rows; first += TILE) {
    add_tile_column(sum, a, b, a->columns, a == b ? first : 0, first, 1);
  }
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
    add_tile_column(a, a, a, first, first, first, -1);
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
