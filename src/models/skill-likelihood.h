#ifndef HMCFIT_MODELS_SKILL_LIKELIHOOD_H
#define HMCFIT_MODELS_SKILL_LIKELIHOOD_H

#include "models/skill-mesh.h"

/* The likelihood, a row at a time. A row is one user against every problem, or
 * one problem against every user. */

typedef struct {
  float *level, *sharpness, *odds;
} cell_columns;

enum { UNTOUCHED_RUNS = 4 };

typedef struct {
  const judge *judge;
  int side;
  size_t member;
  cell_columns stored, columns, gathered;
  float *minus_ones;
  double log_sigma; /* the last row's, which is usually the next one's too */
  float sharpness;
  skill_mesh *mesh;
  bool on_mesh;
  /* The selected row's lists, with room for its untouched runs after them. */
  cell_run runs[LISTS + UNTOUCHED_RUNS];
  size_t list_runs;
} row_reader;

row_reader *rows_new(const judge *data);

/* Fixes the other side at `x`, to read rows of `side` against it. */
void rows_begin(row_reader *self, int side, const double *x);
void rows_select(row_reader *self, size_t member);

/* The selected row's terms. Adds their gradient by the row's own coordinates
 * and by the shared sigma. */
double row_likelihood(row_reader *self, const double *x, double *gradient);

/* How many untouched problems the selected user would be expected to solve at
 * `skill`, with sigma as it last was. The row must have no easy cells. */
double row_missed_solves(row_reader *self, double skill);

/* row_likelihood() for rows `first` to `end - 1`. */
double some_rows(row_reader *self, size_t first, size_t end, const double *x,
                 double *gradient);

/* What no row holds: the powers of the other side's odds. */
double other_side_terms(const row_reader *self, const double *x);

/* The whole likelihood, if the rows are users. */
double all_rows(row_reader *self, const double *x, double *gradient);

#endif
