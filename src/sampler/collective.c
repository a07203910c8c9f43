#include "sampler/collective.h"

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"
#include "sampler/moments-chart.h"
#include "sampler/settings.h"

/* Steps and lengths are angles, as in block-move.c. Where the posterior curves,
 * the mean curvature is too steep along it, so trajectories are long. */
static const double TURN = 3, LONGEST_STEP = 1.8, MOST_STEPS = 12;
static const double FIRST_SCALE = 0.003, DIFFERENCE = 0.5, REFUSAL_SHARE = 0.7;

/* In the warm-up, the curvature is measured at this interval of moves. */
enum { MEASURE_EVERY = 16 };

/* At this interval the steps are finer, for where the usual ones cannot go. */
enum { FINE_EVERY = 7 };

struct collective {
  moments_chart *chart;
  whole_density density;
  void *context;
  size_t dim, whole_dim, moves;
  double *trial, *by_x;
  double *start, *position, *momentum, *slope, *change;
  matrix root; /* the Cholesky factor of the mean curvature */
  matrix curvature, next;
  double measured, step, tuned_for, wanted_acceptance;
};

collective *collective_new(const model *target, double adapt_delta,
                           whole_density density, void *context) {
  moments_chart *chart = chart_new(target->collective);
  const size_t dim = chart_dim(chart);
  collective *self = NEW(collective, 1);
  *self =
      (collective){.chart = chart,
                   .density = density,
                   .context = context,
                   .dim = dim,
                   .whole_dim = target->dim,
                   .trial = NEW(double, target->dim),
                   .by_x = NEW(double, target->dim),
                   .start = NEW(double, dim),
                   .position = NEW(double, dim),
                   .momentum = NEW(double, dim),
                   .slope = NEW(double, dim),
                   .change = NEW(double, dim),
                   .root = matrix_new(dim, dim),
                   .curvature = matrix_new(dim, dim),
                   .next = matrix_new(dim, dim),
                   .step = 0.5,
                   .wanted_acceptance = 1 - REFUSAL_SHARE * (1 - adapt_delta)};
  for (size_t i = 0; i < dim; i++) column(&self->root, i)[i] = 1 / FIRST_SCALE;
  return self;
}

typedef struct {
  double whole, log_jacobian;
} chart_density;

/* Sets `trial` to the position, and `slope` to the whitened gradient there. */
static chart_density evaluate(collective *self) {
  chart_place(self->chart, self->position, self->trial);
  const double whole = self->density(self->context, self->trial, self->by_x),
               log_jacobian = chart_pull_back(self->chart, self->position,
                                              self->by_x, self->slope);
  solve_lower(&self->root, self->slope);
  return (chart_density){whole, log_jacobian};
}

static void drift(const collective *self, double size) {
  copy_vector(self->change, self->momentum, self->dim);
  solve_upper(&self->root, self->change);
  kernels()->add_scaled(self->position, size, self->change, self->dim);
}

/* By differences of the gradient along each whitened axis. */
static bool measure_curvature(collective *self) {
  const size_t dim = self->dim;
  copy_vector(self->position, self->start, dim);
  double sum = evaluate(self).whole;
  for (size_t j = 0; j < dim; j++)
    copy_vector(column(&self->curvature, j), self->slope, dim);
  for (size_t j = 0; j < dim && isfinite(sum); j++) {
    copy_vector(self->position, self->start, dim);
    zero_vector(self->momentum, dim);
    self->momentum[j] = 1;
    drift(self, DIFFERENCE);
    sum += evaluate(self).whole;
    double *own = column(&self->curvature, j);
    for (size_t i = 0; i < dim; i++)
      own[i] = (own[i] - self->slope[i]) / DIFFERENCE;
  }
  return isfinite(sum);
}

/* Factors the mean of the metric so far and the new curvature, which has this
 * `share`. Both are whitened, so the first is the identity. */
static bool factor_mean(const collective *self, double share) {
  const matrix *curvature = &self->curvature;
  matrix_zero(&self->next);
  for (size_t j = 0; j < self->dim; j++) {
    for (size_t i = j; i < self->dim; i++)
      column(&self->next, j)[i] =
          (1 - share) * (i == j) +
          share * (column(curvature, j)[i] + column(curvature, i)[j]) / 2;
  }
  return kernels()->cholesky(&self->next);
}

/* The curvature at one point may be negative. It then counts for less, and by a
 * margin, since a metric that is barely positive would throw every move far
 * off.
 */
static void update_metric(collective *self) {
  if (!measure_curvature(self)) return;
  double share = 0.999 / ++self->measured;
  if (!factor_mean(self, share)) {
    do share *= 0.7;
    while (share > 1e-3 && !factor_mean(self, share));
    if (!factor_mean(self, 0.7 * share)) return;
  }
  for (size_t j = 0; j < self->dim; j++) {
    zero_vector(self->change, self->dim);
    for (size_t k = j; k < self->dim; k++)
      kernels()->add_scaled(self->change, column(&self->next, j)[k],
                            column(&self->root, k), self->dim);
    copy_vector(column(&self->root, j), self->change, self->dim);
  }
}

static void tune_step(collective *self, double accept) {
  const double rate = 1 / sqrt(fmin(++self->tuned_for / 4 + 1, 60));
  self->step =
      clamp(self->step * exp(rate * (accept - self->wanted_acceptance)), 0.01,
            LONGEST_STEP);
}

/* Early measurements are far from the posterior, and are forgotten. */
static void prepare(collective *self, warmup_phase phase, const double *x) {
  const size_t move = ++self->moves;
  const bool is_early = move <= MEASURE_EVERY;
  if (move == 1 || (phase.closes_window && move < 5 * (size_t)MEASURE_EVERY))
    chart_choose_bands(self->chart, x);
  copy_vector(self->trial, x, self->whole_dim);
  chart_read(self->chart, x, self->start);
  if (phase.closes_window) self->measured /= 3;
  if (is_early) self->measured = 0;
  if (phase.measuring && move % (is_early ? 4 : MEASURE_EVERY) == 0)
    update_metric(self);
}

/* The steps are bent so as to rotate a normal exactly. Like any leapfrog steps
 * they keep volume and are reversible, and the chart's Jacobian is in the
 * density. */
collective_result collective_move(collective *self, rng *random,
                                  warmup_phase phase, double *x) {
  prepare(self, phase, x);
  const size_t dim = self->dim;
  const bool is_fine = self->moves % FINE_EVERY == 0;
  const double angle = self->step *
                       (is_fine ? 0.4 : 1 - 0.3 * square(rng_uniform(random))),
               kick = tan(angle / 2);
  const size_t steps =
      (size_t)clamp(TURN / self->step + rng_uniform(random), 1, MOST_STEPS);
  copy_vector(self->position, self->start, dim);
  const chart_density before = evaluate(self);
  chart_density after = before;
  for (size_t i = 0; i < dim; i++) self->momentum[i] = rng_normal(random);
  double log_ratio = kernels()->dot(self->momentum, self->momentum, dim) / 2;
  for (size_t step = 0; step < steps && isfinite(after.whole); step++) {
    kernels()->add_scaled(self->momentum, kick, self->slope, dim);
    drift(self, sin(angle));
    after = evaluate(self);
    kernels()->add_scaled(self->momentum, kick, self->slope, dim);
  }
  log_ratio += after.whole - before.whole + after.log_jacobian -
               before.log_jacobian -
               kernels()->dot(self->momentum, self->momentum, dim) / 2;
  const double accept = accept_chance(log_ratio);
  const bool is_kept = rng_uniform(random) < accept,
             diverged = !(log_ratio > -DIVERGENT_ENERGY);
  /* A divergence is worse than a refusal. */
  if (phase.adapting && !is_fine) tune_step(self, diverged ? -2 : accept);
  if (is_kept) copy_vector(x, self->trial, self->whole_dim);
  return (collective_result){is_kept ? after.whole : before.whole, diverged,
                             is_fine};
}
