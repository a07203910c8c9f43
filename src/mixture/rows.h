#ifndef HMCFIT_MIXTURE_ROWS_H
#define HMCFIT_MIXTURE_ROWS_H

#include "math/matrix.h"
#include "mixture/family.h"

/* The rows, laid out for the kernel and for reading one at a time. */
typedef struct {
  mixture_spec spec;
  double *grouped;
  matrix by_row; /* a column a row */
  /* Or, if they are sparse, each row's from its start to the next row's. */
  size_t *start;
  uint32_t *listed;
  double *weight, *best;
} mixture_rows;

/* Vectors make short work of a few zeros, while the rows fit in the cache. */
static inline bool is_sparse(const mixture_spec *spec) {
  return spec->listed && (spec->features > 5 * spec->width ||
                          spec->features * spec->rows > 100000);
}

/* Keeps one row in `every`. */
const mixture_rows *mixture_rows_new(const mixture_spec *spec, size_t every);

static inline void add_row(const mixture_rows *self, size_t row, double times,
                           double *totals) {
  if (!self->listed) {
    kernels()->add_scaled(totals, times, column(&self->by_row, row),
                          self->by_row.stride);
    return;
  }
  for (size_t i = self->start[row]; i < self->start[row + 1]; i++)
    totals[self->listed[i]] += times;
}

/* Components, and what they make of the rows. */
typedef struct {
  const mixture_rows *data;
  matrix coefficients, totals; /* features by components */
  matrix states;  /* what else the family keeps of each component */
  double *values; /* scratch for one's parameters */
  /* Any of the coefficients, and then a copy of log pi, with their prior
   * shapes. */
  dirichlets probabilities;
  double *prior_shapes;
  matrix responsibilities; /* rows by components */
  double *peak, *total;    /* a row's probability is exp(peak) * total */
  double *logs;            /* scratch for the logs of those */
  double *side_by_side;    /* scratch for score_lists() */
} mixture_view;

mixture_view mixture_view_new(const mixture_rows *data);

/* From the coefficients to the responsibilities. The next three need those. */
void find_responsibilities(const mixture_view *self);
double row_log_likelihood(const mixture_view *self, size_t row);
double log_likelihood(const mixture_view *self);

/* Sets the totals to their expectation. It spoils the responsibilities. */
void expect_totals(const mixture_view *self);

#endif
