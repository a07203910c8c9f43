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

/* One count's tables, in one of the categories that are integrated out. */
typedef struct {
  size_t category;
  double count, tables;
} seated_cell;

/* `tables` has a column a category, and in it each component's tables with the
 * prior's. `sums` adds up the columns, and `log_mass` is of the categories'
 * alphas. */
typedef struct {
  matrix tables;
  double *sums, *log_mass;
} shared_tables;

typedef struct {
  /* Adds to each component's score the log chance of these cells' tables, given
   * the others. */
  void (*score_tables)(const shared_tables *others, const seated_cell *first,
                       const seated_cell *end, double *scores);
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
   * for whole groups. */
  void (*softmax_rows)(const double *features, const matrix *coefficients,
                       const matrix *responsibilities, double *peak,
                       double *total);
} mixture_kernel_table;

DECLARE_KERNELS(mixture_kernel_table, mixture_kernels)

#endif
