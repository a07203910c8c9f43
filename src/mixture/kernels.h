#ifndef HMCFIT_MIXTURE_KERNELS_H
#define HMCFIT_MIXTURE_KERNELS_H

#include <stdint.h>

#include "math/kernels.h"

enum { ROW_GROUP = 16, SIDE_BY_SIDE = 4 };

/* Of counts in the Chinese restaurant process: how many are above zero, their
 * expected number of tables, and its slope by the concentration. */
typedef struct {
  double cells, tables, growth;
} seating;

/* `counts` are in rising order, and `base` is f(alpha). */
typedef struct {
  const double *counts;
  size_t count;
  double alpha, base, sign;
} rising_run;

typedef struct {
  /* It may read two vectors past the ends. */
  seating (*rough_seating)(const double *weight, const double *counts,
                           size_t count, double alpha);
  /* out = sign (f(alpha + counts) - base), where f is the log of the gamma
   * function, or its slope. */
  void (*rising_terms)(const rising_run *run, bool is_slope, double *out);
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
