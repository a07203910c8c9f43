#ifndef HMCFIT_SKILL_SKIP_LIKELIHOOD_H
#define HMCFIT_SKILL_SKIP_LIKELIHOOD_H

#include "skill/skip-mesh.h"

/* The rows of the model in which users skip all problems alike. */

typedef struct {
  const skip_cells *cells;
  size_t skips_at; /* q_skip's first coordinate */
} skip_model;

typedef struct {
  float *level, *inverse_sigma, *odds;
} cell_columns;

enum { UNTOUCHED_RUNS = 3 };

typedef struct {
  const judge *judge;
  const skip_cells *cells;
  size_t skips_at;
  int side;
  size_t member;
  cell_columns stored, columns, gathered;
  float *difficulty, *minus_ones;
  double log_sigma; /* the last row's, which is usually the next one's too */
  float inverse_sigma;
  skip_mesh *mesh;
  bool on_mesh;
  /* The selected row's lists, with room for its untouched runs after them. */
  cell_run runs[LISTS + UNTOUCHED_RUNS];
  size_t list_runs;
} skip_rows;

/* See attempt_model. */
void *skip_rows_new(const judge *data);
void skip_begin(void *rows, int side, const double *x);
void skip_select(void *rows, size_t member);
double skip_likelihood(void *rows, const double *x, double *gradient);
double skip_prior_in_row(const void *rows, const double *x);

/* How many untouched problems the selected user would be expected to solve at
 * `skill`, with sigma as it last was. The row must have no easy cells. */
double row_missed_solves(skip_rows *self, double skill);

#endif
