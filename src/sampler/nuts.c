#include "sampler/nuts.h"

#include "math/kernels.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

/* Momenta are in units of each coordinate's scale, so their metric is 1. */
typedef struct {
  double *x, *gradient, *momentum;
  double log_density;
} phase_point;

/* A stretch of trajectory, with the momenta at its two ends in the order in
 * which it was built, and one point drawn from it. */
typedef struct {
  double *first, *last, *momentum_sum;
  phase_point draw;
  double log_weight;
} subtree;

struct nuts {
  const model *target;
  void *work;
  const sampler_settings *settings;
  size_t dim;
  double *scale, step;
  moments *moments;
  step_tuner tuner;

  phase_point ends[2];
  subtree whole, *spare; /* a spare for each depth */
  rng *random;
  double start_energy, accept_sum;
  size_t leapfrogs;
  bool divergent;
};

static phase_point new_point(size_t dim) {
  return (phase_point){NEW(double, dim), NEW(double, dim), NEW(double, dim), 0};
}

static subtree new_subtree(size_t dim) {
  return (subtree){NEW(double, dim), NEW(double, dim), NEW(double, dim),
                   new_point(dim), 0};
}

nuts *nuts_new(const model *target, void *work,
               const sampler_settings *settings) {
  const size_t dim = target->dim;
  nuts *self = NEW(nuts, 1);
  *self = (nuts){.target = target,
                 .work = work,
                 .settings = settings,
                 .dim = dim,
                 .scale = NEW(double, dim),
                 .moments = NEW(moments, dim),
                 .ends = {new_point(dim), new_point(dim)},
                 .whole = new_subtree(dim),
                 .spare = NEW(subtree, settings->max_treedepth)};
  for (size_t i = 0; i < dim; i++) self->scale[i] = 1;
  for (size_t depth = 0; depth < settings->max_treedepth; depth++) {
    self->spare[depth] = new_subtree(dim);
  }
  return self;
}

static void copy_point(phase_point *to, const phase_point *from, size_t dim) {
  copy_vector(to->x, from->x, dim);
  copy_vector(to->gradient, from->gradient, dim);
  copy_vector(to->momentum, from->momentum, dim);
  to->log_density = from->log_density;
}

static double energy(const nuts *self, const phase_point *point) {
  return kernels()->dot(point->momentum, point->momentum, self->dim) / 2 -
         point->log_density;
}

static void leapfrog(const nuts *self, phase_point *point, double step) {
  for (size_t i = 0; i < self->dim; i++) {
    const double move = step * self->scale[i];
    point->momentum[i] += move / 2 * point->gradient[i];
    point->x[i] += move * point->momentum[i];
  }
  point->log_density =
      self->target->log_density(self->work, point->x, point->gradient);
  for (size_t i = 0; i < self->dim; i++) {
    point->momentum[i] += step * self->scale[i] / 2 * point->gradient[i];
  }
}

static void plant_leaf(subtree *leaf, const phase_point *point,
                       double log_weight, size_t dim) {
  copy_point(&leaf->draw, point, dim);
  copy_vector(leaf->first, point->momentum, dim);
  copy_vector(leaf->last, point->momentum, dim);
  copy_vector(leaf->momentum_sum, point->momentum, dim);
  leaf->log_weight = log_weight;
}

static void swap_vectors(double **a, double **b) {
  double *held = *a;
  *a = *b;
  *b = held;
}

/* Whether both ends still advance along the sum of `part` and `rest`. */
static bool advances(const double *one_end, const double *other_end,
                     const double *part, const double *rest, size_t dim) {
  const double *ends[] = {one_end, other_end};
  for (int i = 0; i < 2; i++) {
    const double along =
        kernels()->dot(ends[i], part, dim) + kernels()->dot(ends[i], rest, dim);
    if (!(along > 0)) return false;
  }
  return true;
}

/* Appends `next` to `tree`; false if that makes a U-turn. Checking each side
 * with the other's nearest point catches turns that fall across the join. */
static bool join(nuts *self, subtree *tree, subtree *next, bool favour_next) {
  const size_t dim = self->dim;
  const double total = log_add(tree->log_weight, next->log_weight);
  const double against = favour_next ? tree->log_weight : total;
  if (rng_uniform(self->random) < exp(next->log_weight - against)) {
    const phase_point held = tree->draw;
    tree->draw = next->draw;
    next->draw = held;
  }
  tree->log_weight = total;
  double *sum = tree->momentum_sum;
  const double *next_sum = next->momentum_sum;
  const bool straight =
      advances(tree->first, next->last, sum, next_sum, dim) &&
      advances(tree->first, next->first, sum, next->first, dim) &&
      advances(tree->last, next->last, tree->last, next_sum, dim);
  for (size_t i = 0; i < dim; i++) sum[i] += next_sum[i];
  swap_vectors(&tree->last, &next->last);
  return straight;
}

static bool build(nuts *self, subtree *tree, size_t depth, phase_point *end,
                  double step) {
  if (depth > 0) {
    subtree *next = &self->spare[depth - 1];
    return build(self, tree, depth - 1, end, step) &&
           build(self, next, depth - 1, end, step) &&
           join(self, tree, next, false);
  }
  leapfrog(self, end, step);
  const double log_weight = self->start_energy - energy(self, end);
  self->leapfrogs++;
  self->accept_sum += accept_chance(log_weight);
  self->divergent = !(log_weight > -DIVERGENT_ENERGY);
  plant_leaf(tree, end, log_weight, self->dim);
  return !self->divergent && !stop_requested();
}

/* Doubles or halves the step until one leapfrog is accepted about half the
 * time, and tunes on from there. */
static void restart_step(nuts *self) {
  const phase_point *start = &self->ends[0];
  phase_point *trial = &self->ends[1];
  double factor = 0;
  self->step = 1;
  for (int attempt = 0; attempt < 100; attempt++) {
    copy_point(trial, start, self->dim);
    leapfrog(self, trial, self->step);
    const double chance =
        accept_chance(energy(self, start) - energy(self, trial));
    const double wanted = chance > 0.5 ? 2 : 0.5;
    if (attempt > 0 && wanted != factor) break;
    factor = wanted;
    self->step *= factor;
  }
  self->tuner = step_tuner_new(self->step);
}

static void adapt(nuts *self, warmup_phase phase, double accept) {
  const phase_point *draw = &self->whole.draw;
  self->step =
      step_tuner_next(&self->tuner, self->settings->adapt_delta - accept);
  if (phase.is_last) self->step = step_tuner_result(&self->tuner);
  if (!phase.measuring) return;
  for (size_t i = 0; i < self->dim; i++) {
    moments_add(&self->moments[i], draw->x[i], draw->gradient[i]);
    if (!phase.closes_window) continue;
    self->scale[i] = moments_scale(&self->moments[i], self->scale[i]);
    self->moments[i] = (moments){0};
  }
  if (phase.closes_window) self->step = 0;
}

static size_t grow_trajectory(nuts *self) {
  size_t depth = 0, side = 1;
  while (depth < self->settings->max_treedepth) {
    if (rng_uniform(self->random) < 0.5) {
      side = 1 - side;
      swap_vectors(&self->whole.first, &self->whole.last);
    }
    subtree *next = &self->spare[depth];
    const double step = side == 1 ? self->step : -self->step;
    if (!build(self, next, depth, &self->ends[side], step)) break;
    depth++;
    if (!join(self, &self->whole, next, true)) break;
  }
  return depth;
}

double nuts_transition(nuts *self, rng *random, warmup_phase phase, double *x,
                       double *stats) {
  const size_t dim = self->dim;
  phase_point *start = &self->ends[0];
  const phase_point *draw = &self->whole.draw;
  if (self->leapfrogs > 0 && memcmp(x, draw->x, dim * sizeof *x) == 0) {
    copy_point(start, draw, dim);
  } else {
    copy_vector(start->x, x, dim);
    start->log_density =
        self->target->log_density(self->work, x, start->gradient);
  }
  for (size_t i = 0; i < dim; i++) start->momentum[i] = rng_normal(random);
  if (self->step == 0) restart_step(self);

  self->random = random;
  self->start_energy = energy(self, start);
  self->accept_sum = 0;
  self->leapfrogs = 0;
  copy_point(&self->ends[1], start, dim);
  plant_leaf(&self->whole, start, 0, dim);
  stats[STAT_TREEDEPTH] = (double)grow_trajectory(self);
  stats[STAT_STEPSIZE] = self->step;
  stats[STAT_LEAPFROGS] = (double)self->leapfrogs;
  stats[STAT_ACCEPT] = self->accept_sum / (double)self->leapfrogs;
  stats[STAT_DIVERGENT] = self->divergent;
  stats[STAT_ENERGY] = energy(self, draw);

  if (phase.adapting) adapt(self, phase, stats[STAT_ACCEPT]);
  copy_vector(x, draw->x, dim);
  return draw->log_density;
}
