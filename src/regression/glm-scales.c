#include "regression/glm-scales.h"

#include "math/scalar.h"
#include "math/slice.h"
#include "regression/lambda.h"
#include "runtime/host.h"

/* Where a prior variance times the information is above this, the data hold the
 * beta more than its prior does. */
static const double KNEE = 4;

/* A column whose lambda is above zero, as a move of tau began. */
typedef struct {
  size_t column;
  double lambda, z;   /* z is beta over its prior sd */
  double ratio, bend; /* its prior variance over the knee, and 1 - exp(-that) */
} member;

struct glm_scales {
  glm_state *state;
  member *members;
  size_t count, moving;
  double *lambda, *beta; /* the members' on trial */
};

glm_scales *glm_scales_new(const glm_spec *spec) {
  glm_scales *self = NEW(glm_scales, 1);
  *self = (glm_scales){.members = NEW(member, spec->count),
                       .lambda = NEW(double, spec->count),
                       .beta = NEW(double, spec->count)};
  return self;
}

static void list_members(glm_scales *self, const glm_curvature *curvature) {
  const glm_state *state = self->state;
  const double unit =
      square(state->scale[TAU]) * information_unit(state) / KNEE;
  self->count = 0;
  for (size_t j = 0; j < state->spec->count; j++) {
    const double lambda = state->lambda[j],
                 ratio = unit * square(lambda) * curvature->column[j];
    if (!(lambda > 0)) continue;
    self->members[self->count++] = (member){
        j, lambda, state->beta[j] / sqrt(prior_variance(state->scale, lambda)),
        ratio, -expm1(-ratio)};
  }
}

/* As tau grows, small prior variances grow with it, and their betas too. Large
 * ones stay, and their lambdas shrink. The maps form a group: each multiplies
 * exp(ratio) - 1. */
static double tau_density(void *context, double log_factor) {
  const glm_scales *self = context;
  glm_state *state = self->state;
  const scale_prior *prior = &state->spec->prior;
  const double factor = exp(log_factor), gain = expm1(2 * log_factor),
               scale[GLOBALS] = {state->scale[TAU] * factor,
                                 state->scale[SIGMA], state->scale[SLAB]};
  double unused[GLOBALS];
  log_sum jacobian = {0, 1};
  double total = global_prior(prior, scale, unused);
  begin_trial(state);
  for (size_t m = 0; m < self->count; m++) {
    const member *own = self->members + m;
    const double relative =
        (1 + log1p(gain * own->bend) / own->ratio) / square(factor);
    self->lambda[m] = own->lambda * sqrt(relative);
    self->beta[m] = own->z * sqrt(prior_variance(scale, self->lambda[m]));
    total += prior->local.density(self->lambda[m], prior->local.df, unused);
    add_log(&jacobian, relative * (1 + gain * own->bend));
    move_trial(state, own->column, self->beta[m] - state->beta[own->column]);
  }
  return total - log_sum_value(jacobian) + score_trial(state);
}

static void update_tau(glm_scales *self, rng *random) {
  glm_state *state = self->state;
  const scale_prior *prior = &state->spec->prior;
  double unused[GLOBALS];
  double value = global_prior(prior, state->scale, unused);
  for (const member *own = self->members; own < self->members + self->count;
       own++)
    value += prior->local.density(own->lambda, prior->local.df, unused);
  state->scale[TAU] *=
      exp(slice_sample(tau_density, self, 0, &value, 3, random));
  keep_trial(state);

  trade_scales(prior, state->scale, self->lambda, self->count, random);
  for (size_t m = 0; m < self->count; m++) {
    state->lambda[self->members[m].column] = self->lambda[m];
    state->beta[self->members[m].column] = self->beta[m];
  }
}

/* Every coefficient is multiplied, along with tau and the slab. Where the
 * columns nearly separate the outcomes, the data say little against that. */
static double radius_density(void *context, double log_factor) {
  const glm_scales *self = context;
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

static void update_radius(glm_scales *self, rng *random) {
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
  const glm_scales *self = context;
  double *scale = self->state->scale, unused[GLOBALS];
  scale[SLAB] = exp(log_slab);
  double squares = 0;
  log_sum variances = {0, 1};
  for (size_t m = 0; m < self->count; m++) {
    const size_t j = self->members[m].column;
    const double variance = prior_variance(scale, self->state->lambda[j]);
    squares += square(self->state->beta[j]) / variance;
    add_log(&variances, variance);
  }
  return global_prior(&self->state->spec->prior, scale, unused) -
         (squares + log_sum_value(variances)) / 2;
}

static double dispersion_density(void *context, double coordinate) {
  const glm_scales *self = context;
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

static void slice_from(line_density density, glm_scales *self, double from,
                       double width, rng *random) {
  double value = density(self, from);
  slice_sample(density, self, from, &value, width, random);
}

void glm_update_scales(glm_scales *self, glm_state *state,
                       const glm_curvature *curvature, rng *random) {
  const regression_family *family = &state->spec->family;
  const double spread = 1 / sqrt(state->spec->data.total_weight);
  self->state = state;
  list_members(self, curvature);
  update_tau(self, random);
  if (!family->has_sigma) update_radius(self, random);
  if (isfinite(state->scale[SLAB]))
    slice_from(slab_density, self, log(state->scale[SLAB]), 2.5, random);
  for (self->moving = 0; self->moving < family->dispersions; self->moving++) {
    const bool is_sigma = family->has_sigma && self->moving == 0;
    slice_from(
        dispersion_density, self,
        log(state->dispersion[self->moving] - family->floors[self->moving]),
        is_sigma                ? 8 * spread
        : state->spec->small_sd ? 30
                                : 4,
        random);
  }
}
