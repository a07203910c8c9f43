#include "sampler/block-move.h"

#include "math/scalar.h"

/* Steps and lengths are angles: on a standard normal, a trajectory of pi / 2
 * gives an independent draw, and a little more offsets the pull of the other
 * blocks. */
static const double TURN = 2, LENGTH_JITTER = 0.15, LONGEST_STEP = 2.4;
static const double FIRST_SCALE = 0.05, FIRST_STEP = 1, MAX_STEPS = 24;

/* Limits on a block's stiffness: see moments_stiffness(). */
static const double EXACTLY_NORMAL = 1.0002;
static const double NEARLY_NORMAL = 1.009, AWKWARD = 1.1, STIFFEST = 6;

/* A finer trajectory at this interval frees a block caught in a tail or on a
 * wall. */
enum { FINE_EVERY = 12 };

/* Blocks refuse less often than NUTS may, since a refusal wastes a whole move.
 */
static const double REFUSAL_SHARE = 0.4;

typedef struct {
  size_t steps;
  double kick, drift;
} trajectory;

block_tuning first_tuning(moments *room) {
  block_tuning self = {
      .step = FIRST_STEP, .stiffness = NEARLY_NORMAL, .moments = room};
  for (size_t i = 0; i < MAX_BLOCK_DIM; i++) self.scale[i] = FIRST_SCALE;
  return self;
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
  if (tuning->moves % FINE_EVERY == 0) {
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
static double follow(const block_mover *self, const double *scale,
                     trajectory path, block_point *point) {
  double momentum[MAX_BLOCK_DIM];
  double log_ratio = -point->log_density;
  const size_t dim = point->dim;
  for (size_t i = 0; i < dim; i++) {
    momentum[i] = rng_normal(self->random);
    log_ratio += square(momentum[i]) / 2;
  }
  for (size_t step = 0; step < path.steps; step++) {
    for (size_t i = 0; i < dim; i++) {
      momentum[i] += path.kick * scale[i] * point->gradient[i];
      point->x[i] += path.drift * scale[i] * momentum[i];
    }
    self->evaluate(self, point);
    if (!isfinite(point->log_density)) return -INFINITY;
    for (size_t i = 0; i < dim; i++) {
      momentum[i] += path.kick * scale[i] * point->gradient[i];
    }
  }
  for (size_t i = 0; i < dim; i++) log_ratio -= square(momentum[i]) / 2;
  return log_ratio + point->log_density;
}

/* Steps grow slowly, so one that shrank to make up for a scale that was too
 * large is given back when the scale is put right. */
static void fit_scales(block_tuning *tuning, size_t dim) {
  double stiffness = 1, shrunk_by = 1;
  for (size_t i = 0; i < dim; i++) {
    moments *seen = &tuning->moments[i];
    const double scale = moments_scale(seen, tuning->scale[i] / 4);
    shrunk_by = fmax(shrunk_by, tuning->scale[i] / scale);
    tuning->scale[i] = scale;
    const double own = moments_stiffness(seen);
    /* A few moves, or none, are no evidence of being normal. */
    stiffness =
        fmax(stiffness,
             seen->count > 30 && own >= 1 ? own : fmax(own, NEARLY_NORMAL));
    *seen = (moments){0};
  }
  tuning->step = fmax(tuning->step, fmin(tuning->step * shrunk_by, FIRST_STEP));
  tuning->stiffness = fmin(stiffness, STIFFEST);
  tuning->tuned_for = 0;
}

/* Scales come from the changes that moves make, so they fit the block's
 * conditional density however the other blocks wander. */
static void adapt(const block_mover *self, block_tuning *tuning,
                  const block_point *before, const block_point *after,
                  warmup_phase phase, double accept) {
  const double rate = sqrt(2 / (++tuning->tuned_for + 3));
  const double change =
      exp(rate * (accept - 1 + REFUSAL_SHARE * (1 - self->adapt_delta)));
  tuning->step = fmin(tuning->step * change, 1.5 * TURN);
  /* One step is exact for a normal block. If it is refused all the same, that
   * is rounding in a sum of millions of terms, which smaller steps cannot cure.
   */
  if (tuning->stiffness < EXACTLY_NORMAL) tuning->step = 1.5 * TURN;
  if (!phase.measuring) return;
  for (size_t i = 0; i < after->dim; i++) {
    moments_add(&tuning->moments[i], after->x[i] - before->x[i],
                after->gradient[i] - before->gradient[i]);
  }
  if (phase.closes_window) fit_scales(tuning, after->dim);
}

static void read_point(block_point *point, const double *x) {
  for (size_t i = 0; i < point->dim; i++)
    point->x[i] = x[point->coordinates[i]];
}

/* Tries the model's own proposal; false if there is none. */
static bool leap(const block_mover *self, block_point *point) {
  if (!self->propose) return false;
  place_point(point, self->x);
  const double log_jacobian = self->propose(self->work, self->random, self->x);
  if (isnan(log_jacobian)) return false;
  block_point end = *point;
  read_point(&end, self->x);
  self->evaluate(self, &end);
  if (rng_uniform(self->random) <
      accept_chance(end.log_density - point->log_density + log_jacobian)) {
    *point = end;
  }
  return true;
}

double move_block(const block_mover *self, block_tuning *tuning,
                  block_point *point) {
  read_point(point, self->x);
  self->evaluate(self, point);
  double accept = 0;
  const bool awkward = tuning->stiffness > AWKWARD;
  for (int left = 1 + awkward + tuning->extra_moves; left > 0; left--) {
    if (left % 2 == 0 && leap(self, point) && leap(self, point)) continue;
    block_point end = *point;
    tuning->moves++;
    accept = accept_chance(follow(self, tuning->scale,
                                  plan_trajectory(tuning, self->random), &end));
    const block_point *after =
        rng_uniform(self->random) < accept ? &end : point;
    if (self->phase.adapting) {
      warmup_phase own = self->phase;
      own.closes_window = own.closes_window && left == 1;
      adapt(self, tuning, point, after, own, accept);
    }
    if (after == &end) *point = end;
  }
  place_point(point, self->x);
  return accept;
}
