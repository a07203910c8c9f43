#ifndef HMCFIT_MIXTURE_KERNEL_TABLE_H
#define HMCFIT_MIXTURE_KERNEL_TABLE_H

#include "mixture/kernel-softmax.h"

KERNEL weighted_sums sum_ratios(const double *weight, const double *x,
                                size_t count) {
  static const double lane[] = {0, 1, 2, 3, 4, 5, 6, 7};
  doubles weights = {0}, logs = {0}, inverses = {0};
  for (size_t i = 0; i < count; i += DOUBLES) {
    const wide_bits is_inside =
        (wide_bits)(load_doubles(lane) < (double)(count - i));
    const doubles own = (doubles)(is_inside &
                                  (wide_bits)load_doubles(weight + i)),
                  value = larger_of(
                      (doubles)(is_inside & (wide_bits)load_doubles(x + i)),
                      1 - (doubles){0});
    weights += own;
    logs += own * wide_logarithm(value);
    inverses += own / value;
  }
  return (weighted_sums){sum_doubles(weights), sum_doubles(logs),
                         sum_doubles(inverses)};
}

const mixture_kernel_table ON_THIS_PATH(mixture_kernels) = {
    sum_ratios, score_lists, softmax_rows};

#endif
