#include "regression/glm-state.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

glm_places glm_places_of(const glm_spec *spec) {
  glm_places at = {.beta = spec->layout.flats};
  at.lambda = at.beta + spec->count;
  at.tau = at.lambda + spec->count;
  at.dispersion = at.tau + 1;
  at.slab = at.dispersion + spec->family.dispersions;
  at.share = at.slab + (isfinite(spec->prior.slab_scale) != 0);
  at.noise = at.share + has_point_mass(spec);
  at.dim = at.noise + (spec->small_sd ? spec->x.columns + spec->x.rows +
                                            spec->data.rows.factors
                                      : 0);
  return at;
}

glm_state glm_state_new(const glm_spec *spec) {
  const size_t rows = spec->rough_x.stride;
  return (glm_state){.spec = spec,
                     .at = glm_places_of(spec),
                     .beta = NEW(double, spec->x.columns),
                     .lambda = NEW(double, spec->count),
                     .scale = {1, spec->pseudo_sigma, INFINITY},
                     .share = 1,
                     .eta = NEW(double, rows),
                     .score = NEW(double, rows),
                     .trial_eta = NEW(double, rows),
                     .trial_score = NEW(double, rows)};
}

void glm_set_dispersion(glm_state *self, size_t index, double coordinate) {
  const regression_family *family = &self->spec->family;
  self->dispersion[index] = family->floors[index] + exp(coordinate);
  if (family->has_sigma) self->scale[SIGMA] = self->dispersion[0];
}

void glm_load(glm_state *self, const double *x) {
  const glm_spec *spec = self->spec;
  const glm_places at = self->at;
  self->scale[TAU] = exp(x[at.tau]);
  if (at.share > at.slab) self->scale[SLAB] = exp(x[at.slab]);
  for (size_t i = 0; i < spec->family.dispersions; i++)
    glm_set_dispersion(self, i, x[at.dispersion + i]);
  if (has_point_mass(spec)) self->share = logistic(x[at.share]);
  for (size_t j = 0; j < spec->count; j++) {
    const double own = x[at.lambda + j];
    if (!has_point_mass(spec)) {
      self->lambda[j] = exp(own);
    } else {
      self->lambda[j] =
          own <= -x[at.share]
              ? 0
              : spec->prior.local.tail_quantile(logistic(-own) / self->share);
    }
    self->beta[j] = self->lambda[j] > 0
                        ? x[at.beta + j] *
                              sqrt(prior_variance(self->scale, self->lambda[j]))
                        : 0;
  }
  copy_vector(self->beta + spec->count, x, spec->layout.flats);
}

void glm_store(const glm_state *self, rng *random, double *x) {
  const glm_spec *spec = self->spec;
  const glm_places at = self->at;
  x[at.tau] = log_in_range(self->scale[TAU]);
  if (at.share > at.slab) x[at.slab] = log_in_range(self->scale[SLAB]);
  for (size_t i = 0; i < spec->family.dispersions; i++)
    x[at.dispersion + i] =
        log_in_range(self->dispersion[i] - spec->family.floors[i]);
  if (has_point_mass(spec))
    x[at.share] = log_in_range(self->share / (1 - self->share));
  for (size_t j = 0; j < spec->count; j++) {
    const double lambda = self->lambda[j];
    if (has_point_mass(spec) && lambda == 0) {
      const double u = (1 - self->share) * (random ? rng_uniform(random) : 0.5);
      x[at.lambda + j] = log(u / (1 - u));
      x[at.beta + j] = random ? rng_normal(random) : 0;
      continue;
    }
    const double above =
        has_point_mass(spec) ? self->share * spec->prior.local.tail(lambda) : 0;
    x[at.lambda + j] =
        log_in_range(has_point_mass(spec) ? (1 - above) / above : lambda);
    x[at.beta + j] = self->beta[j] / sqrt(prior_variance(self->scale, lambda));
  }
  for (size_t i = at.noise; i < at.dim; i++)
    x[i] = random ? rng_normal(random) : 0;
  copy_vector(x, self->beta + spec->count, spec->layout.flats);
}

void glm_refresh(glm_state *self) {
  const matrix *x = &self->spec->x;
  copy_vector(self->trial_eta, self->spec->offset, x->stride);
  for (size_t j = 0; j < x->columns; j++) move_trial(self, j, self->beta[j]);
  score_trial(self);
  keep_trial(self);
}

void begin_trial(const glm_state *self) {
  copy_vector(self->trial_eta, self->eta, self->spec->x.stride);
}

void move_trial(const glm_state *self, size_t j, double by) {
  if (by != 0)
    kernels()->add_scaled(self->trial_eta, by, column(&self->spec->x, j),
                          self->spec->x.stride);
}

double score_trial(glm_state *self) {
  const glm_spec *spec = self->spec;
  self->trial_log_likelihood = spec->family.score(
      &spec->data.rows, self->dispersion, self->trial_eta, self->trial_score);
  return self->trial_log_likelihood - self->log_likelihood;
}

void keep_trial(glm_state *self) {
  double *eta = self->eta, *score = self->score;
  self->eta = self->trial_eta;
  self->score = self->trial_score;
  self->trial_eta = eta;
  self->trial_score = score;
  self->log_likelihood = self->trial_log_likelihood;
}

double try_betas(glm_state *self, const size_t *listed, size_t count,
                 const double *to, bool is_exact, double *scratch) {
  begin_trial(self);
  for (size_t m = 0; m < count; m++) scratch[m] = to[m] - self->beta[listed[m]];
  for (size_t m = 0; is_exact && m < count; m++)
    move_trial(self, listed[m], scratch[m]);
  if (!is_exact)
    regression_kernels()->add_listed(self->trial_eta, &self->spec->rough_x,
                                     listed, count, scratch);
  return score_trial(self);
}
