#include "regression/glm.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "regression/exchange.h"
#include "regression/glm-block.h"
#include "regression/glm-density.h"
#include "regression/glm-joint.h"
#include "regression/glm-scales.h"
#include "regression/glm-singles.h"
#include "runtime/host.h"

typedef struct {
  glm_state state;
  glm_curvature curvature;
  glm_block *block;
  glm_joint *joint;
  matrix penalised;
  exchanger *exchanger;
} glm_work;

static void *new_work(const void *data) {
  const glm_spec *spec = data;
  glm_work *self = NEW(glm_work, 1);
  *self = (glm_work){glm_state_new(spec),
                     curvature_new(spec),
                     glm_block_new(spec),
                     glm_joint_new(spec),
                     first_columns(&spec->x, spec->count),
                     NULL};
  self->exchanger = exchanger_new(&self->penalised);
  return self;
}

static glm_state *state_of(void *work) {
  return &((glm_work *)work)->state;
}

static void constrain(void *work, const double *x, double *outputs) {
  glm_constrain(state_of(work), x, outputs);
}

static const char *unconstrain(void *work, const double *outputs, double *x) {
  glm_unconstrain(state_of(work), outputs, x);
  return NULL;
}

static double log_jacobian(void *work, const double *x, double *gradient) {
  return glm_log_jacobian(state_of(work), x, gradient);
}

static double log_density(void *work, const double *x, double *gradient) {
  return glm_log_density(state_of(work), x, gradient);
}

static double log_density_alone(void *work, const double *x) {
  return glm_log_density(state_of(work), x, NULL);
}

/* Scattered about R's guess, with sigma at the size of what that leaves. */
static void start(void *work, rng *random, double *x) {
  glm_state *state = state_of(work);
  const glm_spec *spec = state->spec;
  const double tau = spec->prior.global_scale *
                     (spec->prior.scale_follows_sigma ? spec->pseudo_sigma : 1);
  state->scale[TAU] = fmin(tau, 0.1) * exp(rng_normal(random) / 2);
  if (isfinite(spec->prior.slab_scale))
    state->scale[SLAB] = spec->prior.slab_scale * exp(rng_normal(random) / 2);
  double active = 1;
  for (size_t j = 0; j < spec->x.columns; j++) {
    state->beta[j] = spec->guess[j] * (1 + 0.02 * rng_normal(random));
    if (j >= spec->count) continue;
    const bool is_zero = has_point_mass(spec) && spec->guess[j] == 0;
    state->lambda[j] =
        is_zero ? 0
                : exp(rng_normal(random) / 2) *
                      fmax(1, fabs(spec->guess[j]) / state->scale[TAU]);
    active += !is_zero;
  }
  if (has_point_mass(spec))
    state->share = active / (1 + (double)spec->count + spec->prior_zeros);
  for (size_t i = 0; i < spec->family.dispersions; i++)
    glm_set_dispersion(state, i,
                       (spec->small_sd ? -3 : 1) + rng_normal(random) / 2);
  if (spec->family.has_sigma)
    glm_set_dispersion(state, 0,
                       log(spec->pseudo_sigma) + rng_normal(random) / 4);
  glm_store(state, random, x);
}

static bool try_change(void *context, size_t j, double by_j, size_t k,
                       double by_k, double needed) {
  glm_state *state = context;
  begin_trial(state);
  move_trial(state, j, by_j);
  move_trial(state, k, by_k);
  if (!(score_trial(state) > needed)) return false;
  keep_trial(state);
  return true;
}

static void sweep(glm_work *self, bool adapting, rng *random) {
  glm_state *state = &self->state;
  if (adapting || self->curvature.updates == 0)
    curvature_learn(&self->curvature, state);
  glm_block_update(self->block, state, &self->curvature, adapting, random);
  glm_sweep_singly(state, &self->curvature, random);
  const double usual_error =
      1 / sqrt(information_unit(state) * self->curvature.column[0]);
  const exchange_target target = {state->beta, state->lambda, 3 * usual_error,
                                  try_change, state};
  exchange_columns(self->exchanger, &target, random);
  glm_joint_update(self->joint, state, &self->curvature, adapting, random);
  glm_update_scales(state, adapting, random);
}

static double exact_moves(void *work, rng *random, bool adapting, size_t sweeps,
                          double *x) {
  glm_state *state = state_of(work);
  glm_load(state, x);
  glm_refresh(state);
  while (sweeps-- > 0 && !stop_requested()) sweep(work, adapting, random);
  glm_store(state, random, x);
  return NAN;
}

static rough_matrix rough_copy(const matrix *x) {
  const size_t stride = round_up(x->rows, 2 * (size_t)TILE);
  float *values = NEW(float, stride * x->columns);
  for (size_t j = 0; j < x->columns; j++) {
    for (size_t i = 0; i < x->rows; i++)
      values[j * stride + i] = (float)column(x, j)[i];
  }
  return (rough_matrix){values, x->rows, stride};
}

model glm_model(const glm_spec *spec) {
  glm_spec *own = NEW(glm_spec, 1);
  *own = *spec;
  own->rough_x = rough_copy(&spec->x);
  const double rows = (double)spec->x.rows, count = (double)spec->count;
  const double updated = has_point_mass(spec) ? fmin(count, 60) : count;
  return (model){.dim = glm_places_of(spec).dim,
                 .parameters = glm_parameters(spec),
                 .data = own,
                 .new_work = new_work,
                 .constrain = constrain,
                 .unconstrain = unconstrain,
                 .log_jacobian = log_jacobian,
                 .log_density = log_density,
                 .log_density_alone = log_density_alone,
                 .start = start,
                 .exact_moves = exact_moves,
                 .sweep_work = count * (10 + rows / 8) +
                               (updated + 20) * (400 + 3 * rows)};
}
