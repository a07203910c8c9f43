#include "regression/glm-scales.h"

#include "math/scalar.h"
#include "math/slice.h"

typedef struct {
  glm_state *state;
  size_t moving; /* which dispersion */
} scale_move;

/* Every coefficient is multiplied, along with tau and the slab. Where the
 * columns nearly separate the outcomes, the data say little against that. */
static double radius_density(void *context, double log_factor) {
  const scale_move *self = context;
  glm_state *state = self->state;
  const glm_spec *spec = state->spec;
  const double factor = exp(log_factor),
               scale[GLOBALS] = {state->scale[TAU] * factor,
                                 state->scale[SIGMA],
                                 state->scale[SLAB] * factor};
  double unused[GLOBALS];
  kernels()->multiply(state->trial_eta, factor, state->eta, NULL,
                      spec->x.stride);
  kernels()->add_scaled(state->trial_eta, 1 - factor, spec->offset,
                        spec->x.stride);
  return global_prior(&spec->prior, scale, unused) +
         (double)spec->layout.flats * log_factor + score_trial(state);
}

static void update_radius(scale_move *self, rng *random) {
  glm_state *state = self->state;
  double unused[GLOBALS],
      value = global_prior(&state->spec->prior, state->scale, unused);
  const double factor =
      exp(slice_sample(radius_density, self, 0, &value,
                       25 / sqrt(state->spec->data.total_weight), random));
  keep_trial(state);
  state->scale[TAU] *= factor;
  state->scale[SLAB] *= factor;
  for (size_t j = 0; j < state->spec->x.columns; j++) state->beta[j] *= factor;
}

static double slab_density(void *context, double log_slab) {
  const scale_move *self = context;
  double *scale = self->state->scale, unused[GLOBALS];
  scale[SLAB] = exp(log_slab);
  double squares = 0;
  log_sum variances = {0, 1};
  for (size_t j = 0; j < self->state->spec->count; j++) {
    if (!(self->state->lambda[j] > 0)) continue;
    const double variance = prior_variance(scale, self->state->lambda[j]);
    squares += square(self->state->beta[j]) / variance;
    add_log(&variances, variance);
  }
  return global_prior(&self->state->spec->prior, scale, unused) -
         (squares + log_sum_value(variances)) / 2;
}

static double dispersion_density(void *context, double coordinate) {
  const scale_move *self = context;
  glm_state *state = self->state;
  const glm_spec *spec = state->spec;
  double unused[GLOBALS];
  glm_set_dispersion(state, self->moving, coordinate);
  state->log_likelihood = spec->family.score(
      &spec->data.rows, state->dispersion, state->eta, state->score);
  return state->log_likelihood +
         global_prior(&spec->prior, state->scale, unused) +
         spec->family.other_terms(&spec->data, state->dispersion, state->eta,
                                  NULL);
}

static void slice_from(line_density density, scale_move *self, double from,
                       double width, rng *random) {
  double value = density(self, from);
  slice_sample(density, self, from, &value, width, random);
}

/* Sigma may start thousands of its sds from where it belongs. */
static double slice_width(const glm_spec *spec, size_t dispersion,
                          bool adapting) {
  if (!spec->family.has_sigma || dispersion > 0) return spec->small_sd ? 30 : 4;
  return fmax(8 / sqrt(spec->data.total_weight), adapting ? 4 : 0);
}

void glm_update_scales(glm_state *state, bool adapting, rng *random) {
  const regression_family *family = &state->spec->family;
  scale_move move = {state, 0}, *self = &move;
  if (!family->has_sigma) update_radius(self, random);
  if (isfinite(state->scale[SLAB]))
    slice_from(slab_density, self, log(state->scale[SLAB]), 2.5, random);
  for (self->moving = 0; self->moving < family->dispersions; self->moving++) {
    slice_from(
        dispersion_density, self,
        log(state->dispersion[self->moving] - family->floors[self->moving]),
        slice_width(state->spec, self->moving, adapting), random);
  }
}
