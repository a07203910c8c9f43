#include "regression/wide.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "regression/lambda.h"
#include "regression/scales.h"
#include "runtime/host.h"

/* Columns are taken this many at a time, so the work is in matrix products. */
enum { PANEL = 48, BATCH = 16 };

/* A sweep of every column is dear, and few of them hold the chain back: those
 * that the data often favour, and those whose lambda is large just now. Each
 * kind gets short sweeps of its own. */
typedef enum { ALL_COLUMNS, FAVOURED_COLUMNS, LARGE_COLUMNS } sweep_kind;
enum { SHORT_SWEEPS = 3, TURNS = 4, FAVOURED_TRIES = 3 };
static const double FAVOURED_Z_SQUARED = 2.2, LARGE_LAMBDA = 5;
static const double LEARNING_RATE = 0.05;

/* A column to update, and the proposal already drawn for it, or 0. */
typedef struct {
  size_t column;
  double proposal;
} visit;

struct wide_solver {
  matrix outer; /* x V x' over (tau / sigma)^2 */
  matrix factor, inverse, spare;
  matrix panel, batch, solved;
  matrix moved, changes; /* M^-1 has yet to gain changes moved' */
  size_t pending;        /* columns of those two */
  double *gap;
  double *z_squared; /* each column's running mean, over the warm-up */
  bool learning;
  size_t turn;
};

wide_solver *wide_new(const regression *data) {
  const size_t rows = data->spec.x.rows;
  wide_solver *self = NEW(wide_solver, 1);
  *self = (wide_solver){.outer = matrix_new(rows, rows),
                        .factor = matrix_new(rows, rows),
                        .inverse = matrix_new(rows, rows),
                        .spare = matrix_new(rows, rows),
                        .panel = matrix_new(rows, PANEL),
                        .batch = matrix_new(rows, BATCH),
                        .moved = matrix_new(rows, BATCH),
                        .solved = matrix_new(rows, BATCH),
                        .changes = matrix_new(rows, BATCH),
                        .z_squared = NEW(double, data->count),
                        .gap = NEW(double, padded(rows))};
  return self;
}

static void sum_outer_products(const wide_solver *self,
                               const sparse_state *state,
                               const double *relative) {
  const matrix *x = &state->data->spec.x;
  matrix panel = self->panel;
  matrix_zero(&self->outer);
  for (size_t first = 0; first < x->columns && !stop_requested();
       first += PANEL) {
    panel.columns = smaller(PANEL, x->columns - first);
    for (size_t j = 0; j < panel.columns; j++) {
      const double sd =
          sqrt(prior_variance(relative, state->lambda[first + j]));
      kernels()->multiply(column(&panel, j), sd / relative[TAU],
                          column(x, first + j), NULL, x->stride);
    }
    kernels()->add_outer_product(&self->outer, &panel, &panel);
  }
}

const matrix *wide_factor(wide_solver *self, const sparse_state *state,
                          const double *relative, bool same_lambda) {
  const matrix *factor = &self->factor;
  if (!same_lambda || isfinite(relative[SLAB]))
    sum_outer_products(self, state, relative);
  for (size_t j = 0; j < factor->rows; j++) {
    const size_t top = j - j % TILE;
    kernels()->multiply(column(factor, j) + top, square(relative[TAU]),
                        column(&self->outer, j) + top, NULL,
                        factor->stride - top);
    column(factor, j)[j] += 1;
  }
  return kernels()->cholesky(factor) ? factor : NULL;
}

/* Bhattacharya, Chakraborty and Mallick's draw: take one from the prior, leave
 * its misfit in the residual, and correct it by M^-1 times that. */
static void draw_from_prior(sparse_state *state, rng *random) {
  for (size_t j = 0; j < state->data->count; j++) {
    state->beta[j] = sqrt(prior_variance(state->scale, state->lambda[j])) *
                     rng_normal(random);
  }
  state_update_residual(state);
  for (size_t i = 0; i < state->data->spec.x.rows; i++) {
    state->residual[i] -= state->scale[SIGMA] * rng_normal(random);
  }
}

static void correct_draw(sparse_state *state, const double *solved) {
  const matrix *x = &state->data->spec.x;
  for (size_t j = 0; j < x->columns; j++) {
    state->beta[j] += relative_variance(state, j) *
                      kernels()->dot(column(x, j), solved, x->stride);
  }
}

void wide_draw(wide_solver *self, sparse_state *state, rng *random) {
  draw_from_prior(state, random);
  solve_lower(&self->factor, state->residual);
  solve_upper(&self->factor, state->residual);
  correct_draw(state, state->residual);
}

/* A change of one variance is a rank-one change of M^-1, which waits until the
 * batch ends. Until then, each column is corrected for those before it. */
static void catch_up(const wide_solver *self, size_t i) {
  double overlaps[BATCH];
  for (size_t k = 0; k < self->pending; k++) {
    overlaps[k] = kernels()->dot(column(&self->batch, i),
                                 column(&self->changes, k), self->batch.stride);
  }
  const matrix moved = first_columns(&self->moved, self->pending);
  kernels()->add_combination(column(&self->solved, i), &moved, overlaps);
}

static void update_in_batch(wide_solver *self, sparse_state *state,
                            const visit *batch, size_t i, double floor,
                            rng *random) {
  const matrix *x = &state->data->spec.x;
  const size_t j = batch[i].column, stride = x->stride;
  const double *solved = column(&self->solved, i);
  catch_up(self, i);
  const double reach = kernels()->dot(column(x, j), solved, stride);
  const double before = relative_variance(state, j), left = 1 - before * reach;
  const double along = kernels()->dot(state->data->spec.y, solved, stride);
  if (self->learning && batch[i].proposal == 0 && reach * left > 0) {
    const double latest = square(along / state->scale[SIGMA]) / (reach * left);
    self->z_squared[j] += LEARNING_RATE * (latest - self->z_squared[j]);
  }
  const evidence seen = {reach / left, along / left, floor};
  const double proposal = batch[i].proposal;
  bool moved =
      left > 0 && proposal > 0 && try_lambda(state, j, seen, proposal, random);
  /* Beside the matrix work, extra tries for a column in doubt are free. */
  int tries = self->z_squared[j] > FAVOURED_Z_SQUARED ? FAVOURED_TRIES : 1;
  while (left > 0 && proposal == 0 && tries-- > 0)
    moved |= update_lambda(state, j, seen, random);
  if (!moved) return;
  const double after = relative_variance(state, j);
  copy_vector(column(&self->moved, self->pending), solved, stride);
  kernels()->multiply(column(&self->changes, self->pending++),
                      (before - after) / (left + after * reach), solved, NULL,
                      stride);
}

/* A move between two small lambdas hardly changes M, yet costs as much as any.
 * So columns take turns at a whole update, and otherwise such moves are refused
 * unseen, in both directions alike. */
static bool is_visited(const wide_solver *self, const sparse_state *state,
                       sweep_kind kind, visit *next, rng *random) {
  const size_t j = next->column;
  if (kind == FAVOURED_COLUMNS) return self->z_squared[j] > FAVOURED_Z_SQUARED;
  if (kind == LARGE_COLUMNS) return state->lambda[j] > LARGE_LAMBDA;
  if ((j + self->turn) % TURNS == 0) return true;
  next->proposal = propose_lambda(0, random);
  return fmax(state->lambda[j], next->proposal) > LARGE_LAMBDA;
}

/* Large lambdas are kept large, so that the same columns would be chosen again.
 */
static void sweep(wide_solver *self, sparse_state *state, sweep_kind kind,
                  rng *random) {
  const double floor = kind == LARGE_COLUMNS ? LARGE_LAMBDA : 0;
  const matrix *x = &state->data->spec.x;
  for (size_t next = 0; next < x->columns && !stop_requested();) {
    visit batch[BATCH] = {{0}};
    size_t count = 0;
    for (; next < x->columns && count < BATCH; next++) {
      batch[count] = (visit){next, 0};
      count += is_visited(self, state, kind, &batch[count], random);
    }
    self->batch.columns = count;
    self->pending = 0;
    for (size_t k = 0; k < count; k++)
      copy_vector(column(&self->batch, k), column(x, batch[k].column), x->rows);
    matrix_zero(&self->solved);
    kernels()->add_product(&self->solved, &self->inverse, &self->batch);
    for (size_t i = 0; i < count; i++)
      update_in_batch(self, state, batch, i, floor, random);
    const matrix changes = first_columns(&self->changes, self->pending);
    kernels()->add_outer_product(&self->inverse, &changes, &self->moved);
  }
}

static const double *solve(const wide_solver *self, const double *vector) {
  const matrix *inverse = &self->inverse;
  for (size_t i = 0; i < inverse->rows; i++) {
    self->gap[i] = kernels()->dot(column(inverse, i), vector, inverse->stride);
  }
  return self->gap;
}

void wide_sweep(wide_solver *self, sparse_state *state, bool adapting,
                rng *random) {
  const double *y = state->data->spec.y;
  invert_factored(&self->factor, &self->spare, &self->inverse);
  self->turn++;
  self->learning = adapting;
  sweep(self, state, ALL_COLUMNS, random);
  self->learning = false;
  for (int i = 0; i < SHORT_SWEEPS; i++) {
    reflect_globals(
        state, kernels()->dot(y, solve(self, y), self->inverse.rows), random);
    sweep(self, state, i % 2 ? LARGE_COLUMNS : FAVOURED_COLUMNS, random);
  }
  draw_from_prior(state, random);
  correct_draw(state, solve(self, state->residual));
}
