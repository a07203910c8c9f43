#ifndef HMCFIT_REGRESSION_STATE_H
#define HMCFIT_REGRESSION_STATE_H

#include <math.h>

#include "math/rng.h"
#include "regression/spec.h"

/* What every chain shares. */
typedef struct {
  sparse_spec spec;
  size_t count; /* of penalised columns */
  double *squares, *x_y, y_y, total_squares;
  matrix gram; /* x'x, held only if it is no larger than x */
  size_t beta_at, lambda_at, globals_at, globals;
} regression;

const regression *regression_new(const sparse_spec *spec);

static inline bool is_very_wide(const regression *data) {
  return data->count > 4 * data->spec.x.rows;
}

/* Whether the noise and the small betas leave a tiny part of y. M is then so
 * ill conditioned that only its factor, and not its inverse, can be trusted. */
bool is_nearly_exact(const regression *data, const double *scale);

/* A point on the scale that the updates work in. */
typedef struct {
  const regression *data;
  double *beta, *lambda, *residual;
  double scale[GLOBALS];
} sparse_state;

sparse_state state_new(const regression *data);
void state_load(sparse_state *self, const double *x);
void state_store(const sparse_state *self, double *x);
void state_update_residual(sparse_state *self);

static inline double relative_variance(const sparse_state *self, size_t j) {
  return prior_variance(self->scale, self->lambda[j]) /
         (self->scale[SIGMA] * self->scale[SIGMA]);
}

#endif
