#include "sampler/subspace.h"

#include "math/eigen.h"
#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

enum {
  LANCZOS_STEPS = 48,
  MOST_DIRECTIONS = 12,
  LEAST_DRAWS = 12,
  MOST_STEPS = 6
};

/* Blocks do well enough along a direction with more relative curvature. */
static const double SLOW_CURVATURE = 0.3, WANTED_ACCEPTANCE = 0.7;

/* One row of the block-diagonal Cholesky factor. */
typedef struct {
  size_t count, at[MAX_BLOCK_DIM];
  double value[MAX_BLOCK_DIM];
} factor_row;

struct subspace {
  const model *target;
  void *work;
  factor_row *factor;
  double *mean, draws;
  double *point, *gradient, *other_gradient, *move;
  matrix krylov, projected, eigenvectors;
  matrix directions; /* each about one posterior sd long */
  /* Sums that correct those lengths, from the changes that moves make. */
  double moved[MOST_DIRECTIONS], turned[MOST_DIRECTIONS];
  double step, tuned_for;
};

subspace *subspace_new(const model *target, void *work) {
  const size_t dim = target->dim, room = padded(dim),
               steps = smaller(LANCZOS_STEPS, dim / 2);
  subspace *self = NEW(subspace, 1);
  *self = (subspace){.target = target,
                     .work = work,
                     .factor = NEW(factor_row, dim),
                     .mean = NEW(double, room),
                     .point = NEW(double, room),
                     .gradient = NEW(double, room),
                     .other_gradient = NEW(double, room),
                     .move = NEW(double, room),
                     .krylov = matrix_new(dim, steps),
                     .projected = matrix_new(steps, steps),
                     .eigenvectors = matrix_new(steps, steps),
                     .directions = matrix_new(dim, MOST_DIRECTIONS)};
  self->directions.columns = 0;
  return self;
}

void subspace_note_block(subspace *self, const size_t *coordinates, size_t dim,
                         const small_matrix *root) {
  for (size_t i = 0; i < dim; i++) {
    factor_row *row = &self->factor[coordinates[i]];
    row->count = 0;
    for (size_t j = 0; j <= i && self->target->moves_jointly[coordinates[i]];
         j++) {
      if (!self->target->moves_jointly[coordinates[j]]) continue;
      row->at[row->count] = coordinates[j];
      row->value[row->count++] = root->at[i][j];
    }
  }
}

static void apply_factor(const subspace *self, const double *from, double *to) {
  for (size_t i = 0; i < self->target->dim; i++) {
    const factor_row *row = &self->factor[i];
    to[i] = 0;
    for (size_t j = 0; j < row->count; j++)
      to[i] += row->value[j] * from[row->at[j]];
  }
}

/* The whitened Hessian at the mean times `from`, by a forward difference. The
 * step is a few sds in all, so a small part of one for any coordinate. */
static void apply_hessian(const subspace *self, const double *from,
                          double *to) {
  const size_t dim = self->target->dim;
  const double step = fmin(1, 0.01 * sqrt((double)dim));
  apply_factor(self, from, self->move);
  copy_vector(self->point, self->mean, dim);
  kernels()->add_scaled(self->point, step, self->move, dim);
  self->target->log_density(self->work, self->point, self->gradient);
  zero_vector(to, dim);
  for (size_t i = 0; i < dim; i++) {
    const factor_row *row = &self->factor[i];
    const double change = (self->other_gradient[i] - self->gradient[i]) / step;
    for (size_t j = 0; j < row->count; j++)
      to[row->at[j]] += row->value[j] * change;
  }
}

/* Lanczos's method, with every vector made orthogonal to all before it. False
 * if it broke down. */
static bool project_hessian(subspace *self, rng *random) {
  const size_t dim = self->target->dim, steps = self->krylov.columns;
  double *next = column(&self->directions, 0);
  for (size_t i = 0; i < dim; i++)
    next[i] = self->factor[i].count ? rng_normal(random) : 0;
  self->target->log_density(self->work, self->mean, self->other_gradient);
  for (size_t k = 0; k < steps; k++) {
    const double length = sqrt(kernels()->dot(next, next, dim));
    if (!(length > 0 && isfinite(length)) || stop_requested()) return false;
    kernels()->multiply(column(&self->krylov, k), 1 / length, next, NULL,
                        self->krylov.stride);
    apply_hessian(self, column(&self->krylov, k), next);
    for (size_t j = k + 1; j-- > 0;) {
      const double along = kernels()->dot(next, column(&self->krylov, j), dim);
      kernels()->add_scaled(next, -along, column(&self->krylov, j), dim);
      column(&self->projected, k)[j] = column(&self->projected, j)[k] = along;
    }
  }
  return isfinite(kernels()->dot(next, next, dim));
}

static void find_directions(subspace *self, rng *random) {
  const matrix *values = &self->projected;
  self->directions.columns = 0;
  if (!project_hessian(self, random)) return;
  symmetric_eigen(values, &self->eigenvectors);
  while (self->directions.columns < MOST_DIRECTIONS) {
    size_t least = 0;
    for (size_t k = 1; k < values->rows; k++) {
      if (column(values, k)[k] < column(values, least)[least]) least = k;
    }
    double *curvature = column(values, least) + least;
    if (*curvature > SLOW_CURVATURE) break;
    double *direction = column(&self->directions, self->directions.columns++);
    zero_vector(self->move, self->krylov.stride);
    kernels()->add_combination(self->move, &self->krylov,
                               column(&self->eigenvectors, least));
    apply_factor(self, self->move, direction);
    kernels()->multiply(direction, 1 / sqrt(fmax(fabs(*curvature), 1e-5)),
                        direction, NULL, self->krylov.stride);
    *curvature = INFINITY;
  }
  zero_vector(self->moved, MOST_DIRECTIONS);
  zero_vector(self->turned, MOST_DIRECTIONS);
  self->step = 0.5;
  self->tuned_for = 0;
}

static double evaluate(const subspace *self, double *slope) {
  const double value =
      self->target->log_density(self->work, self->point, self->gradient);
  for (size_t k = 0; k < self->directions.columns; k++)
    slope[k] = kernels()->dot(column(&self->directions, k), self->gradient,
                              self->target->dim);
  return value;
}

/* The curvature at the mean is not that among the draws, so lengths are put
 * right from the trajectories, accepted or not. */
static void adapt(subspace *self, const double *moved, const double *first,
                  const double *last, double log_ratio) {
  const double rate = sqrt(1 / (++self->tuned_for + 3));
  self->step = fmin(
      self->step * exp(rate * (accept_chance(log_ratio) - WANTED_ACCEPTANCE)),
      PI_VALUE / 2);
  for (size_t k = 0; k < self->directions.columns && isfinite(log_ratio); k++) {
    self->moved[k] += square(moved[k]);
    self->turned[k] += square(last[k] - first[k]);
    const double factor = sqrt(sqrt(self->moved[k] / self->turned[k]));
    if (self->tuned_for > 40 || self->tuned_for < 4 ||
        !(factor > 0 && isfinite(factor)))
      continue;
    double *direction = column(&self->directions, k);
    kernels()->multiply(direction, factor, direction, NULL,
                        self->directions.stride);
    self->moved[k] /= square(factor);
    self->turned[k] *= square(factor);
  }
}

/* As in a block, the steps are bent so as to rotate a normal exactly. */
static double move_within(subspace *self, rng *random, bool adapting,
                          double *x) {
  const size_t dim = self->target->dim, count = self->directions.columns;
  const size_t steps =
      (size_t)clamp(1.3 / self->step + rng_uniform(random), 1, MOST_STEPS);
  const double kick = tan(self->step / 2), drift = sin(self->step);
  double momentum[MOST_DIRECTIONS] = {0}, first[MOST_DIRECTIONS] = {0},
         slope[MOST_DIRECTIONS] = {0}, shift[MOST_DIRECTIONS] = {0},
         moved[MOST_DIRECTIONS] = {0};
  copy_vector(self->point, x, dim);
  const double before = evaluate(self, first);
  double after = before, log_ratio = -before;
  for (size_t k = 0; k < count; k++) {
    slope[k] = first[k];
    momentum[k] = rng_normal(random);
    log_ratio += square(momentum[k]) / 2;
  }
  for (size_t step = 0; step < steps && isfinite(after); step++) {
    for (size_t k = 0; k < count; k++) {
      momentum[k] += kick * slope[k];
      moved[k] += shift[k] = drift * momentum[k];
    }
    kernels()->add_combination(self->point, &self->directions, shift);
    after = evaluate(self, slope);
    for (size_t k = 0; k < count; k++) momentum[k] += kick * slope[k];
  }
  for (size_t k = 0; k < count; k++) log_ratio -= square(momentum[k]) / 2;
  log_ratio += after;
  if (adapting) adapt(self, moved, first, slope, log_ratio);
  if (!(rng_uniform(random) < accept_chance(log_ratio))) return before;
  copy_vector(x, self->point, dim);
  return after;
}

double subspace_transition(subspace *self, rng *random, warmup_phase phase,
                           double *x, double before) {
  const double after = self->directions.columns
                           ? move_within(self, random, phase.adapting, x)
                           : before;
  if (!phase.measuring) return after;
  self->draws++;
  for (size_t i = 0; i < self->target->dim; i++)
    self->mean[i] += (x[i] - self->mean[i]) / self->draws;
  if (!phase.closes_window) return after;
  if (self->draws >= LEAST_DRAWS) find_directions(self, random);
  self->draws = 0;
  return after;
}
