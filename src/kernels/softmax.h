#ifndef HMCFIT_KERNELS_SOFTMAX_H
#define HMCFIT_KERNELS_SOFTMAX_H

/* A mixture's memberships. Counts can be in the millions, so it is all in
 * double precision. */

#include "kernels/kernels.h"
#include "kernels/simd.h"
#include "math/scalar.h"

typedef uint64_t wide_bits __attribute__((vector_size(VECTOR_BYTES)));

INLINE doubles larger_of(doubles a, doubles b) {
  const wide_bits first = (wide_bits)(a > b);
  return (doubles)((first & (wide_bits)a) | (~first & (wide_bits)b));
}

/* For x <= 0. It stops at exp(-300), so that products stay normal numbers. */
INLINE doubles exponential(doubles x) {
  const double rounder = 0x1.8p52;
  x = larger_of(x, -300 - (doubles){0});
  const doubles rounded = x * 1.4426950408889634 + rounder,
                n = rounded - rounder;
  const doubles r = x - n * 0.6931471803691238 - n * 1.9082149292705877e-10;
  const doubles r2 = r * r, r4 = r2 * r2;
  const doubles low = (1 + r) + (1.0 / 2 + r * (1.0 / 6)) * r2;
  const doubles middle =
      (1.0 / 24 + r * (1.0 / 120)) + (1.0 / 720 + r * (1.0 / 5040)) * r2;
  const doubles high = (1.0 / 40320 + r * (1.0 / 362880)) +
                       (1.0 / 3628800 + r * (1.0 / 39916800)) * r2;
  const doubles series = low + (middle + high * r4) * r4;
  return (doubles)((wide_bits)series + ((wide_bits)rounded << 52));
}

/* Two vectors of rows by two components at a time. */
INLINE void score_rows(const double *features, const matrix *coefficients,
                       const matrix *shares, size_t row) {
  for (size_t k = 0; k < shares->columns; k += 2) {
    const double *one = column(coefficients, k),
                 *other = column(coefficients, k + 1);
    doubles sums[2][2] = {{{0}}};
    for (size_t f = 0; f < coefficients->rows; f++) {
      const doubles top = load_doubles(features + f * ROW_GROUP);
      const doubles bottom = load_doubles(features + f * ROW_GROUP + DOUBLES);
      sums[0][0] += top * one[f];
      sums[0][1] += bottom * one[f];
      sums[1][0] += top * other[f];
      sums[1][1] += bottom * other[f];
    }
    store_doubles(column(shares, k) + row, sums[0][0]);
    store_doubles(column(shares, k) + row + DOUBLES, sums[0][1]);
    store_doubles(column(shares, k + 1) + row, sums[1][0]);
    store_doubles(column(shares, k + 1) + row + DOUBLES, sums[1][1]);
  }
}

INLINE void normalise_rows(const matrix *shares, size_t row, double *peak,
                           double *total) {
  doubles top = load_doubles(shares->values + row), sum = {0};
  for (size_t k = 1; k < shares->columns; k++) {
    top = larger_of(top, load_doubles(column(shares, k) + row));
  }
  for (size_t k = 0; k < shares->columns; k++) {
    const doubles term =
        exponential(load_doubles(column(shares, k) + row) - top);
    store_doubles(column(shares, k) + row, term);
    sum += term;
  }
  const doubles inverse = 1 / sum;
  for (size_t k = 0; k < shares->columns; k++) {
    double *at = column(shares, k) + row;
    store_doubles(at, load_doubles(at) * inverse);
  }
  store_doubles(peak + row, top);
  store_doubles(total + row, sum);
}

KERNEL void softmax_rows(const double *features, const matrix *coefficients,
                         const matrix *shares, double *peak, double *total) {
  enum { STRETCH = 16 * ROW_GROUP };
  for (size_t first = 0; first < shares->rows; first += STRETCH) {
    const size_t end = smaller(first + STRETCH, shares->rows);
    for (size_t row = first; row < end; row += 2 * (size_t)DOUBLES) {
      const size_t group = row / ROW_GROUP * ROW_GROUP;
      score_rows(features + group * coefficients->rows + row - group,
                 coefficients, shares, row);
    }
    for (size_t row = first; row < end; row += DOUBLES)
      normalise_rows(shares, row, peak, total);
  }
}

#endif
