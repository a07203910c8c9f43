#ifndef HMCFIT_MATH_KERNEL_TABLE_H
#define HMCFIT_MATH_KERNEL_TABLE_H

#include "math/kernel-tiles.h"
#include "math/kernel-vectors.h"
#include "math/simd-gamma.h"

KERNEL void take_logs(double *x, size_t count, double floor) {
  for (size_t i = 0; i < count; i += DOUBLES) {
    const doubles least = floor - (doubles){0};
    store_doubles(x + i, wide_logarithm(larger_of(load_doubles(x + i), least)));
  }
}

KERNEL void take_log_gammas(double *x, size_t count) {
  for (size_t i = 0; i < count; i += DOUBLES)
    store_doubles(x + i, log_gammas(load_doubles(x + i), false));
}

KERNEL void take_digammas(double *x, size_t count) {
  for (size_t i = 0; i < count; i += DOUBLES)
    store_doubles(x + i, digammas(load_doubles(x + i)));
}

KERNEL void exponentiate(double *x, size_t count) {
  for (size_t i = 0; i < count; i += DOUBLES) {
    const doubles held = -larger_of(-load_doubles(x + i), -300 - (doubles){0});
    store_doubles(x + i, exponential(held));
  }
}

const kernel_table ON_THIS_PATH(kernels) = {
    .dot = dot,
    .centre = centre,
    .add_scaled = add_scaled,
    .add_constant = add_constant,
    .multiply = multiply,
    .take_logs = take_logs,
    .take_log_gammas = take_log_gammas,
    .take_digammas = take_digammas,
    .exponentiate = exponentiate,
    .add_product = add_product,
    .add_outer_product = add_outer_product,
    .add_rank_one = add_rank_one,
    .cholesky = cholesky,
    .add_combination = add_combination,
};

#endif
