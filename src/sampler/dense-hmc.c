#include "sampler/dense-hmc.h"

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"
#include "sampler/settings.h"

static const double MOST_STEPS_A_RADIAN = 4, REFUSAL_SHARE = 0.7;
static const double FIRST_SCALE = 0.003, DIFFERENCE = 0.5;

/* In the warm-up, the curvature is measured at this interval of moves. */
enum { MEASURE_EVERY = 16 };

/* At this interval the steps are finer, for where the usual ones cannot go. */
enum { FINE_EVERY = 7 };

struct dense_hmc {
  dense_spec spec;
  size_t moves;
  double *position, *gradient, *momentum, *slope, *change;
  double log_density, *held_slope;
  matrix axes, whitener; /* the second is the transpose of the first */
  matrix curvature, next;
  double measured;
  tuned_step step;
};

dense_hmc *dense_hmc_new(dense_spec spec) {
  const size_t dim = spec.dim, room = padded(dim);
  dense_hmc *self = NEW(dense_hmc, 1);
  *self =
      (dense_hmc){.spec = spec,
                  .position = NEW(double, room),
                  .gradient = NEW(double, room),
                  .momentum = NEW(double, room),
                  .slope = NEW(double, room),
                  .change = NEW(double, room),
                  .held_slope = NEW(double, room),
                  .axes = matrix_new(dim, dim),
                  .whitener = matrix_new(dim, dim),
                  .curvature = matrix_new(dim, dim),
                  .next = matrix_new(dim, dim),
                  .step = {0.5, 0, 1 - REFUSAL_SHARE * (1 - spec.adapt_delta)}};
  for (size_t i = 0; i < dim; i++)
    column(&self->axes, i)[i] = column(&self->whitener, i)[i] = FIRST_SCALE;
  return self;
}

static double evaluate(dense_hmc *self) {
  const double density =
      self->spec.density(self->spec.context, self->position, self->gradient);
  zero_vector(self->slope, self->axes.stride);
  kernels()->add_combination(self->slope, &self->whitener, self->gradient);
  return density;
}

static double advance(void *context, double size, bool is_last) {
  (void)is_last;
  dense_hmc *self = context;
  kernels()->multiply(self->change, size, self->momentum, NULL,
                      self->axes.stride);
  kernels()->add_combination(self->position, &self->axes, self->change);
  return evaluate(self);
}

/* Steps along every `stride`th axis from `first` to `end - 1`, and leaves in
 * `change` how fast the slope falls. */
static double step_along(dense_hmc *self, const double *x, size_t first,
                         size_t end, size_t stride) {
  const size_t dim = self->spec.dim;
  copy_vector(self->position, x, dim);
  for (size_t j = first; j < end; j += stride)
    kernels()->add_scaled(self->position, DIFFERENCE, column(&self->axes, j),
                          dim);
  const double density = evaluate(self);
  for (size_t i = 0; i < dim; i++)
    self->change[i] = (self->held_slope[i] - self->slope[i]) / DIFFERENCE;
  return density;
}

/* By differences of the gradient along each axis. The axes are triangular, so
 * those of an independent block stay within it, and one gradient serves all the
 * blocks. */
static bool measure_curvature(dense_hmc *self, const double *x) {
  const size_t dim = self->spec.dim, size = self->spec.block_size,
               leading = self->spec.blocks * size;
  const matrix *curvature = &self->curvature;
  copy_vector(self->position, x, dim);
  double sum = evaluate(self);
  copy_vector(self->held_slope, self->slope, dim);
  for (size_t j = 0; j < size && isfinite(sum) && !stop_requested(); j++) {
    sum += step_along(self, x, j, leading, size);
    for (size_t at = 0; at < leading; at += size)
      copy_vector(column(curvature, at + j) + at, self->change + at, size);
  }
  for (size_t j = leading; j < dim && isfinite(sum) && !stop_requested(); j++) {
    sum += step_along(self, x, j, j + 1, 1);
    copy_vector(column(curvature, j), self->change, dim);
    for (size_t i = 0; i < leading; i++)
      column(curvature, i)[j] = self->change[i];
  }
  return isfinite(sum);
}

/* Factors the mean of the metric so far and the new curvature, which has this
 * `share`. Both are whitened, so the first is the identity. */
static bool factor_mean(const dense_hmc *self, double share) {
  const matrix *curvature = &self->curvature;
  matrix_zero(&self->next);
  for (size_t j = 0; j < self->spec.dim; j++) {
    for (size_t i = j; i < self->spec.dim; i++)
      column(&self->next, j)[i] =
          (1 - share) * (i == j) +
          share * (column(curvature, j)[i] + column(curvature, i)[j]) / 2;
  }
  return kernels()->cholesky(&self->next);
}

/* The curvature at one point may be negative. It then counts for less, and by a
 * margin, since a metric that is barely positive throws every move far off. */
static void update_metric(dense_hmc *self, const double *x) {
  if (!measure_curvature(self, x)) return;
  double share = 0.999 / ++self->measured;
  if (!factor_mean(self, share)) {
    do share *= 0.7;
    while (share > 1e-3 && !factor_mean(self, share));
    if (!factor_mean(self, 0.7 * share)) return;
  }
  for (size_t i = 0; i < self->spec.dim; i++) {
    solve_lower(&self->next, column(&self->whitener, i));
    for (size_t j = 0; j < self->spec.dim; j++)
      column(&self->axes, j)[i] = column(&self->whitener, i)[j];
  }
}

/* Early measurements are far from the posterior, and are forgotten. */
void dense_hmc_start(dense_hmc *self, warmup_phase phase, const double *x) {
  const bool is_early = ++self->moves <= MEASURE_EVERY;
  if (phase.closes_window) self->measured /= 3;
  if (is_early) self->measured = 0;
  const size_t interval = is_early ? 4 : MEASURE_EVERY;
  if (phase.measuring && self->moves % interval == 0) update_metric(self, x);
  copy_vector(self->position, x, self->spec.dim);
  self->log_density = evaluate(self);
}

dense_result dense_hmc_move(dense_hmc *self, rng *random, bool adapting) {
  const bool is_fine = self->moves % FINE_EVERY == 0;
  leapfrog_plan plan =
      plan_leapfrog(&self->step, self->spec.turn,
                    MOST_STEPS_A_RADIAN * self->spec.turn, random);
  if (is_fine) plan.angle = 0.4 * self->step.angle;
  const particle point = {self->spec.dim, self->momentum, self->slope, advance,
                          self};
  const double log_ratio =
      follow_leapfrog(&point, plan, random) - self->log_density;
  const double accept = accept_chance(log_ratio);
  const bool is_kept = rng_uniform(random) < accept,
             diverged = !(log_ratio > -DIVERGENT_ENERGY);
  /* A divergence is worse than a refusal. */
  if (adapting && !is_fine) tune_step(&self->step, diverged ? -2 : accept);
  return (dense_result){is_kept, diverged, is_fine};
}
