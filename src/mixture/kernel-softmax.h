#ifndef HMCFIT_MIXTURE_KERNEL_SOFTMAX_H
#define HMCFIT_MIXTURE_KERNEL_SOFTMAX_H

/* A mixture's memberships. Counts can be in the millions, so it is all in
 * double precision. */

#include "math/scalar.h"
#include "math/simd-logs.h"
#include "mixture/kernels.h"

/* Two vectors of rows by two components at a time. */
INLINE void score_rows(const double *features, const matrix *coefficients,
                       const matrix *responsibilities, size_t row) {
  for (size_t k = 0; k < responsibilities->columns; k += 2) {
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
    store_doubles(column(responsibilities, k) + row, sums[0][0]);
    store_doubles(column(responsibilities, k) + row + DOUBLES, sums[0][1]);
    store_doubles(column(responsibilities, k + 1) + row, sums[1][0]);
    store_doubles(column(responsibilities, k + 1) + row + DOUBLES, sums[1][1]);
  }
}

INLINE void normalise_rows(const matrix *responsibilities, size_t row,
                           double *peak, double *total) {
  doubles top = load_doubles(responsibilities->values + row), sum = {0};
  for (size_t k = 1; k < responsibilities->columns; k++) {
    top = larger_of(top, load_doubles(column(responsibilities, k) + row));
  }
  for (size_t k = 0; k < responsibilities->columns; k++) {
    const doubles term =
        exponential(load_doubles(column(responsibilities, k) + row) - top);
    store_doubles(column(responsibilities, k) + row, term);
    sum += term;
  }
  const doubles inverse = 1 / sum;
  for (size_t k = 0; k < responsibilities->columns; k++) {
    double *at = column(responsibilities, k) + row;
    store_doubles(at, load_doubles(at) * inverse);
  }
  store_doubles(peak + row, top);
  store_doubles(total + row, sum);
}

KERNEL void softmax_rows(const double *features, const matrix *coefficients,
                         const matrix *responsibilities, double *peak,
                         double *total) {
  enum { STRETCH = 16 * ROW_GROUP };
  for (size_t first = 0; first < responsibilities->rows; first += STRETCH) {
    const size_t end = smaller(first + STRETCH, responsibilities->rows);
    for (size_t row = first; features && row < end;
         row += 2 * (size_t)DOUBLES) {
      const size_t group = row / ROW_GROUP * ROW_GROUP;
      score_rows(features + group * coefficients->rows + row - group,
                 coefficients, responsibilities, row);
    }
    for (size_t row = first; row < end; row += DOUBLES)
      normalise_rows(responsibilities, row, peak, total);
  }
}

#endif
