#ifndef HMCFIT_REGRESSION_SEARCH_H
#define HMCFIT_REGRESSION_SEARCH_H

#include "math/kernels.h"

/* Forward search: each step adds the term whose columns take most from the sum
 * of squares of a target. Each target has a search of its own. */
typedef struct {
  matrix x, targets; /* unpadded */
  const int *term;   /* of each column */
  const int *row;    /* at which to follow each target's residual */
  size_t terms, steps;
} search_spec;

/* Both have a column a target. `order` gets the terms, counted from 1, and
 * `residuals` the row's before any step and after each. For the main thread. */
void search_forward(const search_spec *spec, double *order, double *residuals);

#endif
