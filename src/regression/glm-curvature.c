#include "regression/glm-curvature.h"

#include "math/scalar.h"
#include "runtime/host.h"

glm_curvature curvature_new(const glm_spec *spec) {
  return (glm_curvature){NEW(double, spec->x.stride),
                         NEW(double, spec->x.columns), 0};
}

void curvature_learn(glm_curvature *self, const glm_state *state) {
  const glm_spec *spec = state->spec;
  const matrix *x = &spec->x;
  const double rate =
      self->updates < 8 ? 1 / sqrt((double)self->updates + 1) : 0.06;
  for (size_t i = 0; i < x->rows; i++) {
    const double own =
        spec->data.rows.weight[i] *
        fmax(spec->family.information(&spec->data.rows, i, state->eta[i],
                                      state->dispersion),
             1e-8);
    self->row[i] += rate * (own - self->row[i]);
  }
  const bool is_due = self->updates < 8 || self->updates % 8 == 0;
  for (size_t j = 0; is_due && j < x->columns; j++) {
    kernels()->multiply(state->trial_score, 1, column(x, j), self->row,
                        x->stride);
    self->column[j] = slope_along(state, j, state->trial_score);
  }
  self->updates++;
}
