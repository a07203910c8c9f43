#include "regression/state.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

const regression *regression_new(const sparse_spec *spec) {
  const matrix *x = &spec->x;
  const size_t count = x->columns;
  regression *self = NEW(regression, 1);
  *self =
      (regression){.spec = *spec,
                   .count = count,
                   .squares = NEW(double, count),
                   .x_y = NEW(double, count),
                   .y_y = kernels()->dot(spec->y, spec->y, x->rows),
                   .beta_at = spec->layout.flats,
                   .lambda_at = spec->layout.flats + count,
                   .globals_at = spec->layout.flats + 2 * count,
                   .globals = isinf(spec->prior.slab_scale) ? SLAB : GLOBALS};
  if (count <= x->rows) self->gram = matrix_new(count, count);
  for (size_t j = 0; j < count; j++) {
    self->squares[j] = kernels()->dot(column(x, j), column(x, j), x->stride);
    self->total_squares += self->squares[j];
    check_interrupt();
    self->x_y[j] = kernels()->dot(column(x, j), spec->y, x->stride);
    for (size_t i = 0; self->gram.values && i <= j; i++) {
      column(&self->gram, j)[i] = column(&self->gram, i)[j] =
          kernels()->dot(column(x, i), column(x, j), x->stride);
    }
  }
  return self;
}

bool is_nearly_exact(const regression *data, const double *scale) {
  return square(scale[SIGMA]) * data->spec.observations +
             square(scale[TAU]) * data->total_squares <
         1e-6 * data->y_y;
}

sparse_state state_new(const regression *data) {
  return (sparse_state){.data = data,
                        .beta = NEW(double, data->count),
                        .lambda = NEW(double, data->count),
                        .residual = NEW(double, data->spec.x.stride),
                        .scale = {1, 1, INFINITY}};
}

void state_load(sparse_state *self, const double *x) {
  const regression *data = self->data;
  for (size_t i = 0; i < data->globals; i++) {
    self->scale[i] = exp(x[data->globals_at + i]);
  }
  for (size_t j = 0; j < data->count; j++) {
    self->lambda[j] = exp(x[data->lambda_at + j]);
    self->beta[j] = x[data->beta_at + j] *
                    sqrt(prior_variance(self->scale, self->lambda[j]));
  }
}

void state_store(const sparse_state *self, double *x) {
  const regression *data = self->data;
  for (size_t i = 0; i < data->globals; i++) {
    x[data->globals_at + i] = log_in_range(self->scale[i]);
  }
  for (size_t j = 0; j < data->count; j++) {
    x[data->lambda_at + j] = log_in_range(self->lambda[j]);
    x[data->beta_at + j] =
        self->beta[j] / sqrt(prior_variance(self->scale, self->lambda[j]));
  }
}

void state_update_residual(sparse_state *self) {
  const matrix *x = &self->data->spec.x;
  copy_vector(self->residual, self->data->spec.y, x->stride);
  for (size_t j = 0; j < x->columns; j++) {
    kernels()->add_scaled(self->residual, -self->beta[j], column(x, j),
                          x->stride);
  }
}
