#ifndef HMCFIT_REGRESSION_KERNEL_COLUMNS_H
#define HMCFIT_REGRESSION_KERNEL_COLUMNS_H

#include "math/simd-logs.h"
#include "regression/kernels.h"

enum { AT_ONCE = 8 };

/* The last column stands in for any that a group lacks. */
INLINE void find_columns(const rough_matrix *a, const size_t *listed,
                         size_t left, const float **columns) {
#pragma GCC unroll 8
  for (size_t i = 0; i < AT_ONCE; i++)
    columns[i] = a->values + a->stride * listed[i < left ? i : left - 1];
}

KERNEL void add_listed(double *y, const rough_matrix *a, const size_t *listed,
                       size_t count, const double *x) {
  const size_t rows = a->rows;
  for (size_t first = 0; first < count; first += AT_ONCE) {
    const float *columns[AT_ONCE];
    float factors[AT_ONCE];
    find_columns(a, listed + first, count - first, columns);
#pragma GCC unroll 8
    for (size_t i = 0; i < AT_ONCE; i++)
      factors[i] = first + i < count ? (float)x[first + i] : 0;
    for (size_t row = 0; row < rows; row += FLOATS) {
      floats sum = factors[0] * load_floats(columns[0] + row);
#pragma GCC unroll 8
      for (size_t i = 1; i < AT_ONCE; i++)
        sum += factors[i] * load_floats(columns[i] + row);
      add_widened(y + row, sum);
    }
  }
}

KERNEL void dot_listed(double *x, const rough_matrix *a, const size_t *listed,
                       size_t count, const double *y) {
  const size_t rows = a->rows;
  for (size_t first = 0; first < count; first += AT_ONCE) {
    const float *columns[AT_ONCE];
    floats sums[AT_ONCE] = {{0}};
    find_columns(a, listed + first, count - first, columns);
    for (size_t row = 0; row < rows; row += FLOATS) {
      const floats own = load_narrowed(y + row);
#pragma GCC unroll 8
      for (size_t i = 0; i < AT_ONCE; i++)
        sums[i] += own * load_floats(columns[i] + row);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < AT_ONCE; i += 4) {
      const four_floats dots =
          sum_four(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
      for (size_t lane = 0; lane < 4; lane++) x[first + i + lane] = dots[lane];
    }
  }
}

/* Newton's method, from a guess made of the exponent's bits. */
INLINE doubles inverse_root(doubles x) {
  doubles y = (doubles)(0x5fe6eb50c7b537a9U - ((wide_bits)x >> 1));
#pragma GCC unroll 4
  for (int step = 0; step < 4; step++) y += y * (0.5 - 0.5 * x * y * y);
  return y;
}

KERNEL void find_shrinkage(const shrunken_columns *self, double tau,
                           double slab) {
  const shrunken_columns own = *self;
  for (size_t m = 0; m < own.count; m += DOUBLES) {
    const doubles plain = tau * load_doubles(own.lambda + m),
                  prior = 1 + plain * plain * slab,
                  root = inverse_root(prior +
                                      plain * plain *
                                          load_doubles(own.information + m));
    store_doubles(own.kappa + m, prior * root * root);
    store_doubles(own.sd + m, plain * root);
  }
}

KERNEL void pull_back_shrinkage(const shrunken_columns *self, const double *z,
                                double slab, double *by_z,
                                double *by_log_lambda, double *by_log_slab) {
  const shrunken_columns own = *self;
  for (size_t m = 0; m < own.count; m += DOUBLES) {
    const doubles at = load_doubles(z + m), kappa = load_doubles(own.kappa + m),
                  sd = load_doubles(own.sd + m),
                  pull = sd * load_doubles(by_z + m);
    const doubles by_log_sd =
                      (1 - kappa) * (kappa * at * at - 1) + kappa * at * pull,
                  by_slab = by_log_sd * slab * sd * sd / kappa;
    store_doubles(by_z + m, pull - kappa * at);
    store_doubles(by_log_lambda + m, by_log_sd - by_slab);
    store_doubles(by_log_slab + m, by_slab);
  }
}

#endif
