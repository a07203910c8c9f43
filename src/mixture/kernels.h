#ifndef HMCFIT_MIXTURE_KERNELS_H
#define HMCFIT_MIXTURE_KERNELS_H

#include <stdint.h>

#include "math/kernels.h"

enum { ROW_GROUP = 16, SIDE_BY_SIDE = 4 };

/* Of weights, and of their products with log(x) and with 1 / x, for x of 1 or
 * more. */
typedef struct {
  double weights, logs, inverses;
} weighted_sums;

typedef struct {
  weighted_sums (*sum_ratios)(const double *weight, const double *x,
                              size_t count);
  /* Each row's sum of the coefficients that it lists, from its `start` to the
   * next row's. `scratch` holds SIDE_BY_SIDE columns of those. */
  void (*score_lists)(const size_t *start, const uint32_t *listed,
                      const matrix *coefficients, double *scratch,
                      const matrix *scores);
  /* The softmax of each row's products with the columns of `coefficients`, with
   * the largest product and the sum of the exponentials less that. `features`
   * has ROW_GROUP rows at a time, feature after feature; if it is NULL, the
   * products are already in `responsibilities`. `responsibilities` needs room
   * for whole groups and an even number of columns. */
  void (*softmax_rows)(const double *features, const matrix *coefficients,
                       const matrix *responsibilities, double *peak,
                       double *total);
} mixture_kernel_table;

DECLARE_KERNELS(mixture_kernel_table, mixture_kernels)

#endif
