#include "regression/glm-joint.h"

#include "math/scalar.h"
#include "math/trajectory.h"
#include "math/vector.h"
#include "runtime/host.h"

static const double MOST_STEPS = 32, WANTED_ACCEPTANCE = 0.77;

/* A few coordinates may take longer steps than hundreds can. */
static const double SCALES_PACE = 2.3, FIRST_STIFFNESS = 10;

/* The global scales that move. */
static const size_t MOVING[] = {TAU, SLAB};
enum { MOVERS = 2 };

/* The position has each z, then each log lambda, and then the logs of the
 * global scales. */
struct glm_joint {
  glm_state *state;
  shrunken_columns columns;
  size_t *member;
  double *position, *momentum, *slope;
  double *beta, *by_log_lambda, *by_log_slab;
  double scale[GLOBALS];
  double stiffness[MOVERS], measured, unit[MOVERS];
  tuned_step step;
};

glm_joint *glm_joint_new(const glm_spec *spec) {
  const size_t room = spec->count, dim = 2 * room + MOVERS;
  glm_joint *self = NEW(glm_joint, 1);
  *self = (glm_joint){.columns = {0, NEW(double, room), NEW(double, room),
                                  NEW(double, room), NEW(double, room)},
                      .member = NEW(size_t, room),
                      .position = NEW(double, dim),
                      .momentum = NEW(double, dim),
                      .slope = NEW(double, dim),
                      .beta = NEW(double, room),
                      .by_log_lambda = NEW(double, room),
                      .by_log_slab = NEW(double, room),
                      .stiffness = {FIRST_STIFFNESS, FIRST_STIFFNESS},
                      .step = {0.25, 0, WANTED_ACCEPTANCE}};
  return self;
}

static double slab_precision(const glm_joint *self) {
  return 1 / square(self->scale[SLAB]);
}

static void read_scales(glm_joint *self) {
  const size_t count = self->columns.count;
  self->scale[TAU] = exp(self->position[2 * count]);
  if (isfinite(self->scale[SLAB]))
    self->scale[SLAB] = exp(self->position[2 * count + 1]);
  copy_vector(self->columns.lambda, self->position + count, count);
  kernels()->exponentiate(self->columns.lambda, count);
  regression_kernels()->find_shrinkage(&self->columns, self->scale[TAU],
                                       slab_precision(self));
}

/* With its Jacobian. */
static double log_prior(const glm_joint *self) {
  const scale_prior *prior = &self->state->spec->prior;
  double unused[GLOBALS], total = global_prior(prior, self->scale, unused);
  log_sum kappas = {0, 1};
  for (size_t m = 0; m < self->columns.count; m++) {
    total += prior->local.density(self->columns.lambda[m], prior->local.df) -
             self->columns.kappa[m] * square(self->position[m]) / 2;
    add_log(&kappas, self->columns.kappa[m]);
  }
  return total + log_sum_value(kappas) / 2;
}

static void find_slope(const glm_joint *self, const double *score) {
  const scale_prior *prior = &self->state->spec->prior;
  const size_t count = self->columns.count;
  double by_scale[GLOBALS] = {0}, by_tau = 0, by_slab = 0;
  rough_slopes(self->state, self->member, count, score, self->slope);
  regression_kernels()->pull_back_shrinkage(
      &self->columns, self->position, slab_precision(self), self->slope,
      self->by_log_lambda, self->by_log_slab);
  for (size_t m = 0; m < count; m++)
    self->slope[count + m] =
        self->by_log_lambda[m] +
        prior->local.slope(self->columns.lambda[m], prior->local.df);
  for (size_t m = 0; m < count; m++) {
    by_tau += self->by_log_lambda[m];
    by_slab += self->by_log_slab[m];
  }
  global_prior(prior, self->scale, by_scale);
  self->slope[2 * count] = self->unit[0] * (by_scale[TAU] + by_tau);
  self->slope[2 * count + 1] = self->unit[1] * (by_scale[SLAB] + by_slab);
}

static double advance(void *context, double size, bool is_last) {
  glm_joint *self = context;
  const size_t count = self->columns.count;
  kernels()->add_scaled(self->position, size, self->momentum, 2 * count);
  for (size_t i = 0; i < MOVERS; i++)
    self->position[2 * count + i] +=
        size * self->unit[i] * self->momentum[2 * count + i];
  read_scales(self);
  kernels()->multiply(self->beta, 1, self->columns.sd, self->position, count);
  const double gain = try_betas(self->state, self->member, count, self->beta,
                                is_last, self->by_log_lambda);
  find_slope(self, self->state->trial_score);
  return is_last ? gain + log_prior(self) : gain;
}

/* From 0 to 1. Columns that crowd the rows can stand in for each other, so the
 * data hold each one less, and trajectories must be longer. */
static double crowding(const glm_joint *self) {
  return fmin(1,
              (double)self->columns.count / (double)self->state->spec->x.rows);
}

static void take_position(glm_joint *self, const glm_curvature *curvature) {
  const glm_state *state = self->state;
  size_t count = 0;
  for (size_t j = 0; j < state->spec->count; j++) {
    if (state->lambda[j] > 0) self->member[count++] = j;
  }
  self->columns.count = count;
  const double share = 0.3 - 0.2 * crowding(self);
  copy_vector(self->scale, state->scale, GLOBALS);
  for (size_t m = 0; m < count; m++) {
    self->columns.information[m] =
        share * information_unit(state) * curvature->column[self->member[m]];
    self->position[count + m] = log(state->lambda[self->member[m]]);
  }
  for (size_t i = 0; i < MOVERS; i++) {
    self->position[2 * count + i] = log(self->scale[MOVING[i]]);
    self->unit[i] = SCALES_PACE / sqrt(self->stiffness[i]);
  }
  read_scales(self);
  for (size_t m = 0; m < count; m++)
    self->position[m] = state->beta[self->member[m]] / self->columns.sd[m];
}

/* A coordinate's mean squared slope is its mean curvature. Slopes on the way to
 * the posterior can be vastly larger, so the mean is begun again twice. */
static void learn_stiffness(glm_joint *self, size_t sweeps) {
  if (sweeps == 12 || sweeps == 40) {
    self->measured = 0;
    for (size_t i = 0; i < MOVERS; i++) self->stiffness[i] = FIRST_STIFFNESS;
  }
  const double rate = 1 / fmin(++self->measured + 2, 60),
               *slope = self->slope + 2 * self->columns.count;
  for (size_t i = 0; i < MOVERS; i++)
    self->stiffness[i] +=
        rate * (1 + square(slope[i] / self->unit[i]) - self->stiffness[i]);
}

void glm_joint_update(glm_joint *self, glm_state *state,
                      const glm_curvature *curvature, bool adapting,
                      rng *random) {
  self->state = state;
  take_position(self, curvature);
  const size_t count = self->columns.count;
  const double before = log_prior(self);
  find_slope(self, state->score);
  if (adapting && isfinite(before)) learn_stiffness(self, curvature->updates);
  const particle point = {2 * count + MOVERS, self->momentum, self->slope,
                          advance, self};
  const leapfrog_plan plan =
      plan_leapfrog(&self->step, 3 + 3 * crowding(self), MOST_STEPS, random);
  const double accept =
      accept_chance(follow_leapfrog(&point, plan, random) - before);
  if (adapting) tune_step(&self->step, accept);
  if (!(rng_uniform(random) < accept)) return;
  keep_trial(state);
  copy_vector(state->scale, self->scale, GLOBALS);
  for (size_t m = 0; m < count; m++) {
    state->beta[self->member[m]] = self->beta[m];
    state->lambda[self->member[m]] = self->columns.lambda[m];
  }
}
