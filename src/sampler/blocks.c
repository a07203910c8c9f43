#include "sampler/blocks.h"

#include "math/scalar.h"
#include "runtime/memory.h"

/* Steps and lengths are angles: on a standard normal, a trajectory of pi / 2
 * gives an independent draw, and a little more offsets the pull of the other
 * blocks. */
static const double TURN = 2, LENGTH_JITTER = 0.15, LONGEST_STEP = 2.4;
static const double FIRST_SCALE = 0.05, MAX_STEPS = 24;

/* Limits on a block's stiffness: see moments_stiffness(). */
static const double NEARLY_NORMAL = 1.012, AWKWARD = 1.1, STIFFEST = 6;

/* An occasional finer trajectory frees a block caught in a tail or on a wall.
 */
static const double FINE_CHANCE = 0.04;

/* Blocks refuse less often than NUTS may, since a refusal wastes a whole move.
 */
static const double REFUSAL_SHARE = 0.4;

typedef struct {
  double step, stiffness;
  double tuned_for; /* moves since the scales last changed */
} block_tuning;

struct block_sampler {
  const model *target;
  void *work;
  double wanted_accept;
  double *scale, *gradient;
  moments *moments;
  block_tuning **tuning; /* by group, then block */
};

typedef struct {
  size_t dim, coordinates[MAX_BLOCK_DIM];
  double x[MAX_BLOCK_DIM], gradient[MAX_BLOCK_DIM];
  double log_density;
} block_point;

typedef struct {
  size_t steps;
  double kick, drift;
} trajectory;

block_sampler *blocks_new(const model *target, void *work,
                          const sampler_settings *settings) {
  block_sampler *self = NEW(block_sampler, 1);
  *self = (block_sampler){.target = target,
                          .work = work,
                          .wanted_accept =
                              1 - REFUSAL_SHARE * (1 - settings->adapt_delta),
                          .scale = NEW(double, target->dim),
                          .gradient = NEW(double, target->dim),
                          .moments = NEW(moments, target->dim),
                          .tuning = NEW(block_tuning *, target->group_count)};
  for (size_t i = 0; i < target->dim; i++) self->scale[i] = FIRST_SCALE;
  for (size_t g = 0; g < target->group_count; g++) {
    self->tuning[g] = NEW(block_tuning, target->groups[g].count);
    for (size_t b = 0; b < target->groups[g].count; b++) {
      self->tuning[g][b] = (block_tuning){TURN / 2, NEARLY_NORMAL, 0};
    }
  }
  return self;
}

static void place(const block_point *point, double *x) {
  for (size_t i = 0; i < point->dim; i++)
    x[point->coordinates[i]] = point->x[i];
}

static void evaluate(const block_sampler *self, const block_group *group,
                     block_point *point, double *x) {
  const size_t *at = point->coordinates;
  place(point, x);
  for (size_t i = 0; i < point->dim; i++) self->gradient[at[i]] = 0;
  point->log_density = group->density(self->work, x, self->gradient);
  for (size_t i = 0; i < point->dim; i++) {
    point->gradient[i] = self->gradient[at[i]];
  }
}

/* For a nearly normal block, the kick and drift are bent so that a step is an
 * exact rotation, and one step is enough. Any such shears keep volume and are
 * reversible, so the accept step is unchanged. In heavier tails that would
 * stick, where plain leapfrog does not. */
static trajectory plan_trajectory(const block_tuning *tuning, rng *random) {
  const double jitter = 1 + LENGTH_JITTER * (2 * rng_uniform(random) - 1);
  /* Two moves that each overshot would undo one another. */
  const double turn = tuning->stiffness > AWKWARD ? PI_VALUE / 2 : TURN;
  const double length = turn * tuning->stiffness * jitter;
  const size_t steps =
      (size_t)clamp(length / tuning->step + rng_uniform(random), 1, MAX_STEPS);
  const double angle =
      clamp(length / (double)steps, 0, fmin(1.5 * tuning->step, LONGEST_STEP));
  if (rng_uniform(random) < FINE_CHANCE) {
    return (trajectory){2 * steps, angle / 4, angle / 2};
  }
  if (tuning->stiffness >= NEARLY_NORMAL) {
    return (trajectory){steps, angle / 2, angle};
  }
  /* Pade's approximant to tan(angle / 2). */
  const double kick = angle * (60 - square(angle)) / (120 - 12 * square(angle));
  return (trajectory){steps, kick, 2 * kick / (1 + square(kick))};
}

/* Returns the log of the Metropolis ratio. */
static double follow(const block_sampler *self, const block_group *group,
                     trajectory path, block_point *point, rng *random,
                     double *x) {
  double momentum[MAX_BLOCK_DIM], scale[MAX_BLOCK_DIM];
  double log_ratio = -point->log_density;
  const size_t dim = point->dim;
  for (size_t i = 0; i < dim; i++) {
    scale[i] = self->scale[point->coordinates[i]];
    momentum[i] = rng_normal(random);
    log_ratio += square(momentum[i]) / 2;
  }
  for (size_t step = 0; step < path.steps; step++) {
    for (size_t i = 0; i < dim; i++) {
      momentum[i] += path.kick * scale[i] * point->gradient[i];
      point->x[i] += path.drift * scale[i] * momentum[i];
    }
    evaluate(self, group, point, x);
    if (!isfinite(point->log_density)) return -INFINITY;
    for (size_t i = 0; i < dim; i++) {
      momentum[i] += path.kick * scale[i] * point->gradient[i];
    }
  }
  for (size_t i = 0; i < dim; i++) log_ratio -= square(momentum[i]) / 2;
  return log_ratio + point->log_density;
}

/* Scales come from the changes that moves make, so they fit the block's
 * conditional density however the other blocks wander. */
static void adapt(const block_sampler *self, block_tuning *tuning,
                  const block_point *before, const block_point *after,
                  warmup_phase phase, double accept) {
  const double rate = sqrt(2 / (++tuning->tuned_for + 3));
  const double change = exp(rate * (accept - self->wanted_accept));
  tuning->step = fmin(tuning->step * change, 1.5 * TURN);
  if (!phase.measuring) return;
  double stiffness = 1;
  for (size_t i = 0; i < after->dim; i++) {
    const size_t at = after->coordinates[i];
    moments *seen = &self->moments[at];
    moments_add(seen, after->x[i] - before->x[i],
                after->gradient[i] - before->gradient[i]);
    if (!phase.closes_window) continue;
    self->scale[at] = moments_scale(seen, self->scale[at] / 4);
    stiffness = fmax(stiffness, moments_stiffness(seen));
    *seen = (moments){0};
  }
  if (!phase.closes_window) return;
  tuning->stiffness = fmin(stiffness, STIFFEST);
  tuning->tuned_for = 0;
}

/* Returns the chance with which the last move was accepted. */
static double move_block(const block_sampler *self, const block_group *group,
                         block_tuning *tuning, block_point *point,
                         warmup_phase phase, rng *random, double *x) {
  double accept = 0;
  for (int left = tuning->stiffness > AWKWARD ? 2 : 1; left > 0; left--) {
    block_point end = *point;
    const trajectory path = plan_trajectory(tuning, random);
    accept = accept_chance(follow(self, group, path, &end, random, x));
    const block_point *after = rng_uniform(random) < accept ? &end : point;
    if (phase.adapting) {
      warmup_phase own = phase;
      own.closes_window = phase.closes_window && left == 1;
      adapt(self, tuning, point, after, own, accept);
    }
    if (after == &end) *point = end;
  }
  place(point, x);
  return accept;
}

double blocks_transition(block_sampler *self, rng *random, warmup_phase phase,
                         const atomic_bool *stop, double *x, double *stats) {
  double accept_sum = 0, moves = 0, log_density = NAN;
  for (size_t g = 0; g < self->target->group_count; g++) {
    const block_group *group = &self->target->groups[g];
    if (group->begin) group->begin(self->work, x);
    for (size_t b = 0; b < group->count && !atomic_load(stop); b++) {
      block_point point;
      point.dim = group->select(self->work, b, point.coordinates);
      if (point.dim == 0) continue;
      for (size_t i = 0; i < point.dim; i++)
        point.x[i] = x[point.coordinates[i]];
      evaluate(self, group, &point, x);
      accept_sum += move_block(self, group, &self->tuning[g][b], &point, phase,
                               random, x);
      moves++;
      log_density = group->is_joint ? point.log_density : NAN;
    }
  }
  stats[STAT_ACCEPT] = accept_sum / moves;
  return log_density;
}
