#include "sampler/block-move.h"

#include "math/scalar.h"
#include "sampler/settings.h"

/* Steps and lengths are angles: on a standard normal, a trajectory of pi / 2
 * gives an independent draw, and a little more offsets the pull of the other
 * blocks. */
static const double TURN = 2, LENGTH_JITTER = 0.15, LONGEST_STEP = 2.4;
static const double FIRST_SCALE = 0.05, FIRST_STEP = 1, MAX_STEPS = 24;

/* Limits on a block's nonnormality. */
static const double EXACTLY_NORMAL = 1.0002;
static const double NEARLY_NORMAL = 1.009, AWKWARD = 1.1, LEAST_NORMAL = 6;

/* A finer trajectory at this interval frees a block caught in a tail or on a
 * wall. */
enum { FINE_EVERY = 12 };

/* Blocks refuse less often than NUTS may, since a refusal wastes a whole move.
 */
static const double REFUSAL_SHARE = 0.4;

/* The kick and drift of each leapfrog step are in units of the sd. */
typedef struct {
  size_t steps;
  double kick, drift;
} trajectory;

block_tuning first_tuning(block_moments *room) {
  block_tuning self = {
      .step = FIRST_STEP, .nonnormality = NEARLY_NORMAL, .seen = room};
  for (size_t i = 0; i < MAX_BLOCK_DIM; i++) self.root.at[i][i] = FIRST_SCALE;
  return self;
}

/* For a nearly normal block, the kick and drift are bent so that a step is an
 * exact rotation, and one step is enough. Any such shears keep volume and are
 * reversible, so the accept step is unchanged. In heavier tails that would
 * stick, where plain leapfrog does not. */
static trajectory plan_trajectory(const block_tuning *tuning, rng *random) {
  const double jitter = 1 + LENGTH_JITTER * (2 * rng_uniform(random) - 1);
  /* Two moves that each overshot would undo one another. */
  const double turn = tuning->nonnormality > AWKWARD ? PI_VALUE / 2 : TURN;
  const double length = turn * tuning->nonnormality * jitter;
  const size_t steps =
      (size_t)clamp(length / tuning->step + rng_uniform(random), 1, MAX_STEPS);
  const double angle =
      clamp(length / (double)steps, 0, fmin(1.5 * tuning->step, LONGEST_STEP));
  if (tuning->moves % FINE_EVERY == 0) {
    return (trajectory){2 * steps, angle / 4, angle / 2};
  }
  if (tuning->nonnormality >= NEARLY_NORMAL) {
    return (trajectory){steps, angle / 2, angle};
  }
  /* Pade's approximant to tan(angle / 2). */
  const double kick = angle * (60 - square(angle)) / (120 - 12 * square(angle));
  return (trajectory){steps, kick, 2 * kick / (1 + square(kick))};
}

static inline void kick(const small_matrix *root, const block_point *point,
                        double size, double *momentum, const size_t dim) {
  for (size_t i = 0; i < dim; i++) {
    for (size_t j = 0; j <= i; j++)
      momentum[j] += size * root->at[i][j] * point->gradient[i];
  }
}

/* Returns the log of the Metropolis ratio. Leapfrog steps keep volume and are
 * reversible, so that ratio is the change in energy. */
static inline double follow_in(const block_mover *self,
                               const small_matrix *root, trajectory path,
                               block_point *point, const size_t dim) {
  double momentum[MAX_BLOCK_DIM];
  double log_ratio = -point->log_density;
  for (size_t i = 0; i < dim; i++) {
    momentum[i] = rng_normal(self->random);
    log_ratio += square(momentum[i]) / 2;
  }
  for (size_t step = 0; step < path.steps; step++) {
    kick(root, point, path.kick, momentum, dim);
    for (size_t i = 0; i < dim; i++) {
      for (size_t j = 0; j <= i; j++)
        point->x[i] += path.drift * root->at[i][j] * momentum[j];
    }
    self->evaluate(self, point);
    if (!isfinite(point->log_density)) return -INFINITY;
    kick(root, point, path.kick, momentum, dim);
  }
  for (size_t i = 0; i < dim; i++) log_ratio -= square(momentum[i]) / 2;
  return log_ratio + point->log_density;
}

/* A constant size lets the compiler unroll the loops. */
static double follow(const block_mover *self, const small_matrix *root,
                     trajectory path, block_point *point) {
  if (point->dim == 1) return follow_in(self, root, path, point, 1);
  if (point->dim == 2) return follow_in(self, root, path, point, 2);
  if (point->dim == 3) return follow_in(self, root, path, point, 3);
  return follow_in(self, root, path, point, point->dim);
}

/* The covariance that maps the changes in the gradient to those in x, as in
 * nutpie: exact for a normal block. A few moves say little of correlations. */
static small_matrix fit_covariance(block_moments seen, size_t dim) {
  const double trust =
      seen.count > 2 * (double)dim ? 1 - 2 / square(seen.count) : 0;
  for (size_t i = 0; i < dim; i++) {
    for (size_t j = 0; j < dim; j++) {
      seen.x.at[i][j] *= i == j ? 1 : trust;
      seen.gradient.at[i][j] *= i == j ? 1 : trust;
    }
  }
  return small_riccati(&seen.x, &seen.gradient, dim);
}

static double measure_nonnormality(const block_moments *seen,
                                   const small_matrix *root,
                                   const small_matrix *precision, size_t dim) {
  double worst = 1;
  for (size_t k = 0; k < dim; k++) {
    double axis[MAX_BLOCK_DIM] = {0}, dual[MAX_BLOCK_DIM] = {0};
    for (size_t i = 0; i < dim; i++) axis[i] = root->at[i][k];
    for (size_t i = 0; i < dim; i++) {
      for (size_t j = 0; j < dim; j++) dual[i] += precision->at[i][j] * axis[j];
    }
    worst = fmax(worst, sqrt(small_form(dual, &seen->x, dual, dim) *
                             small_form(axis, &seen->gradient, axis, dim)) /
                            fabs(small_form(dual, &seen->mixed, axis, dim)));
  }
  /* A few moves are no evidence of being normal. */
  return clamp(worst, seen->count > 20 ? 1 : NEARLY_NORMAL, LEAST_NORMAL);
}

/* Steps grow slowly, so one that shrank to make up for a covariance that was
 * too large is given back when that is put right. */
static void fit_metric(block_tuning *tuning, size_t dim) {
  const small_matrix covariance = fit_covariance(*tuning->seen, dim);
  small_matrix root = small_cholesky(&covariance, dim);
  if (isfinite(root.at[dim - 1][dim - 1])) {
    const small_matrix precision = small_inverse(&covariance, dim);
    tuning->nonnormality =
        measure_nonnormality(tuning->seen, &root, &precision, dim);
  } else {
    /* The block has not moved. */
    root = (small_matrix){{{0}}};
    for (size_t i = 0; i < dim; i++) root.at[i][i] = tuning->root.at[i][i] / 4;
    tuning->nonnormality = NEARLY_NORMAL;
  }
  double shrunk_by = 1;
  for (size_t i = 0; i < dim; i++)
    shrunk_by = fmax(shrunk_by, tuning->root.at[i][i] / root.at[i][i]);
  tuning->root = root;
  *tuning->seen = (block_moments){0};
  tuning->step = fmax(tuning->step, fmin(tuning->step * shrunk_by, FIRST_STEP));
  tuning->tuned_for = 0;
}

static void add_change(block_moments *seen, const block_point *before,
                       const block_point *after) {
  seen->count++;
  for (size_t i = 0; i < after->dim; i++) {
    const double moved = after->x[i] - before->x[i],
                 turned = after->gradient[i] - before->gradient[i];
    for (size_t j = 0; j < after->dim; j++) {
      const double other = after->gradient[j] - before->gradient[j];
      seen->x.at[i][j] += moved * (after->x[j] - before->x[j]);
      seen->gradient.at[i][j] += turned * other;
      seen->mixed.at[i][j] += moved * other;
    }
  }
}

/* The metric comes from the changes that moves make, so it fits the block's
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
  if (tuning->nonnormality < EXACTLY_NORMAL) tuning->step = 1.5 * TURN;
  if (!phase.measuring) return;
  if (after != before) add_change(tuning->seen, before, after);
  if (phase.closes_window) fit_metric(tuning, after->dim);
}

static void read_point(block_point *point, const double *x) {
  for (size_t i = 0; i < point->dim; i++)
    point->x[i] = x[point->coordinates[i]];
}

/* Tries the model's own proposal; false if there is none. It is reversible, so
 * the Metropolis ratio needs only its Jacobian. */
static bool try_proposal(const block_mover *self, block_proposal propose,
                         block_point *point) {
  if (!propose) return false;
  place_point(point, self->x);
  const double log_jacobian = propose(self->work, self->random, self->x);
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
  try_proposal(self, self->jump, point);
  double accept = 0;
  const bool awkward = tuning->nonnormality > AWKWARD;
  for (int left = 1 + awkward + tuning->extra_moves; left > 0; left--) {
    if (left % 2 == 0 && try_proposal(self, self->propose, point) &&
        try_proposal(self, self->propose, point))
      continue;
    block_point end = *point;
    tuning->moves++;
    const double log_ratio = follow(
        self, &tuning->root, plan_trajectory(tuning, self->random), &end);
    accept = accept_chance(log_ratio);
    tuning->sampled += !self->phase.adapting;
    tuning->divergences +=
        !self->phase.adapting && !(log_ratio > -DIVERGENT_ENERGY);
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
