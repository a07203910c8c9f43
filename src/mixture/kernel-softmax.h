#ifndef HMCFIT_MIXTURE_KERNEL_SOFTMAX_H
#define HMCFIT_MIXTURE_KERNEL_SOFTMAX_H

/* A mixture's memberships. Counts can be in the millions, so it is all in
 * double precision. */

#include "math/scalar.h"
#include "math/simd-logs.h"
#include "mixture/kernels.h"

enum { MOST_AT_ONCE = 4 };

/* Two vectors of rows by `count` components, from the `first`. */
INLINE void score_some(const double *features, const matrix *coefficients,
                       const matrix *responsibilities, size_t row, size_t first,
                       const size_t count) {
  doubles sums[MOST_AT_ONCE][2] = {{{0}}};
  for (size_t f = 0; f < coefficients->rows; f++) {
    const doubles top = load_doubles(features + f * ROW_GROUP);
    const doubles bottom = load_doubles(features + f * ROW_GROUP + DOUBLES);
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++) {
      sums[k][0] += top * column(coefficients, first + k)[f];
      sums[k][1] += bottom * column(coefficients, first + k)[f];
    }
  }
#pragma GCC unroll 4
  for (size_t k = 0; k < count; k++) {
    store_doubles(column(responsibilities, first + k) + row, sums[k][0]);
    store_doubles(column(responsibilities, first + k) + row + DOUBLES,
                  sums[k][1]);
  }
}

INLINE void score_rows(const double *features, const matrix *coefficients,
                       const matrix *responsibilities, size_t row) {
  for (size_t k = 0; k < responsibilities->columns; k += MOST_AT_ONCE) {
    const size_t left = responsibilities->columns - k;
    if (left == 1) {
      score_some(features, coefficients, responsibilities, row, k, 1);
    } else if (left == 2) {
      score_some(features, coefficients, responsibilities, row, k, 2);
    } else if (left == 3) {
      score_some(features, coefficients, responsibilities, row, k, 3);
    } else {
      score_some(features, coefficients, responsibilities, row, k, 4);
    }
  }
}

typedef double few_scores __attribute__((vector_size(8 * SIDE_BY_SIDE)));

/* With some components side by side, one load serves them all. */
KERNEL void score_lists(const size_t *start, const uint32_t *listed,
                        const matrix *coefficients, double *scratch,
                        const matrix *scores) {
  const few_scores *table = (const few_scores *)scratch;
  for (size_t first = 0; first < scores->columns; first += SIDE_BY_SIDE) {
    const size_t count = smaller(SIDE_BY_SIDE, scores->columns - first);
    for (size_t k = 0; k < count; k++) {
      const double *own = column(coefficients, first + k);
#pragma GCC unroll 4
      for (size_t f = 0; f < coefficients->rows; f++)
        scratch[f * SIDE_BY_SIDE + k] = own[f];
    }
    for (size_t n = 0; n < scores->rows; n++) {
      few_scores even = {0}, odd = {0};
      size_t i = start[n];
      for (; i + 1 < start[n + 1]; i += 2) {
        even += table[listed[i]];
        odd += table[listed[i + 1]];
      }
      if (i < start[n + 1]) even += table[listed[i]];
      even += odd;
#pragma GCC unroll 4
      for (size_t k = 0; k < SIDE_BY_SIDE; k++) {
        if (k < count) column(scores, first + k)[n] = even[k];
      }
    }
  }
}

/* The larger of two terms is 1, which saves an exponential. */
INLINE void normalise_pair(const matrix *responsibilities, size_t row,
                           double *peak, double *total) {
  double *first = responsibilities->values + row,
         *second = first + responsibilities->stride;
  const doubles a = load_doubles(first), b = load_doubles(second),
                top = larger_of(a, b);
  const doubles lesser = exponential(-larger_of(a - b, b - a)),
                inverse = 1 / (1 + lesser);
  const wide_bits leads = (wide_bits)(a > b), large = (wide_bits)inverse,
                  small = (wide_bits)(lesser * inverse),
                  swap = leads & (large ^ small);
  store_doubles(first, (doubles)(small ^ swap));
  store_doubles(second, (doubles)(large ^ swap));
  store_doubles(peak + row, top);
  store_doubles(total + row, 1 + lesser);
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

KERNEL void softmax_rows(const double *features,
                         const matrix *given_coefficients,
                         const matrix *given_responsibilities, double *peak,
                         double *total) {
  /* Copies stay in registers, since no store can reach them. */
  const matrix copies[] = {*given_coefficients, *given_responsibilities},
               *coefficients = copies, *responsibilities = copies + 1;
  enum { STRETCH = 16 * ROW_GROUP };
  for (size_t first = 0; first < responsibilities->rows; first += STRETCH) {
    const size_t end = smaller(first + STRETCH, responsibilities->rows);
    for (size_t row = first; features && row < end;
         row += 2 * (size_t)DOUBLES) {
      const size_t group = row / ROW_GROUP * ROW_GROUP;
      score_rows(features + group * coefficients->rows + row - group,
                 coefficients, responsibilities, row);
    }
    for (size_t row = first; row < end; row += DOUBLES) {
      if (responsibilities->columns == 2) {
        normalise_pair(responsibilities, row, peak, total);
      } else {
        normalise_rows(responsibilities, row, peak, total);
      }
    }
  }
}

#endif
