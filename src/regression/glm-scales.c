#include "regression/glm-scales.h"

#include "math/scalar.h"
#include "math/slice.h"
#include "math/vector.h"
#include "regression/lambda.h"
#include "runtime/host.h"

/* A column whose squared z-score is usually below this is held by its prior. */
static const double QUIET = 1;

struct glm_scales {
  glm_state *state;
  /* The columns whose lambda is above zero, with the quiet ones first. */
  size_t *member, count, quiet;
  double *lambda, *quiet_eta;
  size_t moving;
};

glm_scales *glm_scales_new(const glm_spec *spec) {
  glm_scales *self = NEW(glm_scales, 1);
  *self = (glm_scales){.member = NEW(size_t, spec->count),
                       .lambda = NEW(double, spec->count),
                       .quiet_eta = NEW(double, spec->x.stride)};
  return self;
}

static void list_members(glm_scales *self, const glm_curvature *curvature) {
  const glm_state *state = self->state;
  self->count = 0;
  for (int loud = 0; loud < 2; loud++) {
    self->quiet = self->count;
    for (size_t j = 0; j < state->spec->count; j++) {
      if (state->lambda[j] > 0 && (curvature->signal[j] > QUIET) == loud)
        self->member[self->count++] = j;
    }
  }
}

/* The log density of members `first` to `end - 1`, were their betas multiplied
 * by `factor`. */
static double betas_prior(const glm_scales *self, const double *scale,
                          size_t first, size_t end, double factor) {
  double squares = 0, logs = 0, product = 1;
  for (size_t m = first; m < end; m++) {
    const size_t j = self->member[m];
    const double variance = prior_variance(scale, self->state->lambda[j]);
    squares += square(factor * self->state->beta[j]) / variance;
    product *= variance;
    if (product > 1e-100 && product < 1e100) continue;
    logs += log(product);
    product = 1;
  }
  return -(squares + logs + log(product)) / 2;
}

/* As tau grows, quiet betas grow with it, and the others' lambdas shrink to
 * keep their variances. Those maps form a group, and which columns are quiet is
 * fixed after the warm-up. */
static double tau_density(void *context, double log_factor) {
  glm_scales *self = context;
  glm_state *state = self->state;
  const scale_prior *prior = &state->spec->prior;
  const double factor = exp(log_factor),
               scale[GLOBALS] = {state->scale[TAU] * factor,
                                 state->scale[SIGMA], state->scale[SLAB]};
  double unused[GLOBALS];
  double total = global_prior(prior, scale, unused) +
                 betas_prior(self, scale, 0, self->quiet, factor) +
                 (double)self->quiet * log_factor;
  for (size_t m = self->quiet; m < self->count; m++)
    total += prior->local.density(state->lambda[self->member[m]] / factor,
                                  prior->local.df, unused);
  begin_trial(state);
  kernels()->add_scaled(state->trial_eta, factor - 1, self->quiet_eta,
                        state->spec->x.stride);
  return total + score_trial(state);
}

static void update_tau(glm_scales *self, rng *random) {
  glm_state *state = self->state;
  const matrix *x = &state->spec->x;
  zero_vector(self->quiet_eta, x->stride);
  for (size_t m = 0; m < self->quiet; m++)
    kernels()->add_scaled(self->quiet_eta, state->beta[self->member[m]],
                          column(x, self->member[m]), x->stride);
  double value = tau_density(self, 0);
  const double factor = exp(
      slice_sample(tau_density, self, 0, &value,
                   6 / sqrt((double)(self->count - self->quiet) + 3), random));
  keep_trial(state);
  state->scale[TAU] *= factor;
  for (size_t m = 0; m < self->count; m++) {
    const size_t j = self->member[m];
    if (m < self->quiet) state->beta[j] *= factor;
    self->lambda[m] =
        m < self->quiet ? state->lambda[j] : state->lambda[j] / factor;
  }
  trade_scales(&state->spec->prior, state->scale, self->lambda, self->count,
               random);
  for (size_t m = 0; m < self->count; m++)
    state->lambda[self->member[m]] = self->lambda[m];
}

static double slab_density(void *context, double log_slab) {
  const glm_scales *self = context;
  double *scale = self->state->scale, unused[GLOBALS];
  scale[SLAB] = exp(log_slab);
  return global_prior(&self->state->spec->prior, scale, unused) +
         betas_prior(self, scale, 0, self->count, 1);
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
