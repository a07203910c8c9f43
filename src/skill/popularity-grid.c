#include "skill/popularity-grid.h"

#include <string.h>

#include "runtime/host.h"
#include "skill/kernels.h"
#include "skill/popularity-likelihood.h"

/* A row costs about as much as this many cells of the grid. */
static const double ROW_COST = 90;

/* Past this many rows, threads share them. */
enum { MOST_ROWS = 600, WIDEST_VECTOR = 16 };

typedef struct {
  const judge *judge;
  cell_grid cells;
  double untouched;
} popularity_grid;

bool popularity_suits_grid(const judge *data) {
  const double users = (double)data->spec.count[USERS],
               problems = (double)data->spec.count[PROBLEMS];
  return !data->spec.own_sigmas && users + problems < MOST_ROWS &&
         users * problems < ROW_COST * (users + problems);
}

static void fill_cells(popularity_grid *self, float *exposure, float *state) {
  const popularity_model *own = self->judge->own;
  const popularity_side *side = own->sides + USERS;
  const cell_grid *cells = &self->cells;
  for (size_t n = 0; n < cells->users;
       n++, exposure += cells->stride, state += cells->stride) {
    const size_t *start = side->start + n * CELL_LISTS;
    for (size_t q = 0; q < cells->problems; q++)
      exposure[q] = own->spec.offered[q] ? exposure_of(&own->spec, n, q) : 0;
    for (size_t i = start[0]; i < start[UNAVAILABLE_CELLS]; i++)
      state[side->other[i]] = i < start[FAILED_CELLS] ? 2 : 1;
    for (size_t i = start[UNAVAILABLE_CELLS]; i < start[CELL_LISTS]; i++)
      exposure[side->other[i]] = 0;
    self->untouched += side->untouched[n];
  }
}

void *popularity_grid_new(const judge *data) {
  const popularity_model *own = data->own;
  const size_t users = data->spec.count[USERS],
               problems = data->spec.count[PROBLEMS],
               stride = round_up(problems, WIDEST_VECTOR);
  float *exposure = NEW(float, users *stride),
        *state = NEW(float, users *stride);
  popularity_grid *self = NEW(popularity_grid, 1);
  self->judge = data;
  self->cells = (cell_grid){.users = users,
                            .problems = problems,
                            .stride = stride,
                            .exposure = exposure,
                            .state = state,
                            .has_outcomes = own->spec.failures != NO_FAILURES,
                            .reach = NEW(float, users),
                            .accuracy = NEW(float, users),
                            .difficulty = NEW(float, stride),
                            .activity = NEW(float, users),
                            .popularity = NEW(float, stride),
                            .by_user = NEW(float, USER_SLOPES *users),
                            .by_difficulty = NEW(float, stride),
                            .by_popularity = NEW(float, stride)};
  fill_cells(self, exposure, state);
  return self;
}

/* False if a member is out of range. */
static bool read_members(const popularity_grid *self, const double *x) {
  const judge *data = self->judge;
  const popularity_model *own = data->own;
  const cell_grid *cells = &self->cells;
  bool fits = true;
  for (size_t n = 0; n < cells->users; n++) {
    fits &= member_fits(x[own->reach + n], x[own->activity + n]);
    cells->reach[n] = (float)x[own->reach + n];
    cells->accuracy[n] = (float)x[own->accuracy + n];
    cells->activity[n] = expf((float)x[own->activity + n]);
  }
  for (size_t q = 0; q < cells->problems; q++) {
    if (!own->spec.offered[q]) continue;
    const double level = difficulty_of(data, q, x),
                 weight = output_value(data, own->popularity + q, x);
    fits &= member_fits(level, weight);
    cells->difficulty[q] = (float)level;
    cells->popularity[q] = expf((float)weight);
  }
  return fits;
}

static void add_members(const popularity_grid *self, double *gradient) {
  const judge *data = self->judge;
  const popularity_model *own = data->own;
  const cell_grid *cells = &self->cells;
  for (size_t n = 0; n < cells->users; n++) {
    const float *slopes = cells->by_user + USER_SLOPES * n;
    gradient[own->reach + n] += slopes[BY_REACH];
    gradient[own->activity + n] += slopes[BY_ACTIVITY];
    gradient[own->accuracy + n] += slopes[BY_ACCURACY];
  }
  for (size_t q = 0; q < cells->problems; q++) {
    add_slope(gradient, data->coordinate_of[data->difficulty + q],
              cells->by_difficulty[q]);
    add_slope(gradient, data->coordinate_of[own->popularity + q],
              cells->by_popularity[q]);
  }
}

double popularity_grid_likelihood(void *grid, const double *x,
                                  double *gradient) {
  popularity_grid *self = grid;
  const judge *data = self->judge;
  const popularity_model *own = data->own;
  cell_grid *cells = &self->cells;
  const bool has_shown = own->spec.failures == SOME_FAILURES;
  const float reaches = own->spec.failures == ALL_FAILURES ? 0.0F : 1.0F;
  cells->tries =
      (rate_row){.inverse_sigma = reaches * expf((float)-x[own->s_try]),
                 .r = expf((float)x[own->stray]),
                 .direction = 1,
                 .logit = data->spec.logit};
  cells->outcomes = cells->tries;
  cells->outcomes.inverse_sigma = expf((float)-x[data->sigma]);
  cells->outcomes.log_r = has_shown ? (float)x[own->shown] : 0;
  cells->outcomes.r = expf(cells->outcomes.log_r);
  if (!(read_members(self, x) && scales_fit(x[own->s_try], x[own->stray]) &&
        outcomes_fit(x[data->sigma], cells->outcomes.r)))
    return -INFINITY;
  memset(cells->by_difficulty, 0, cells->stride * sizeof(float));
  memset(cells->by_popularity, 0, cells->stride * sizeof(float));
  const grid_sum sum = skill_kernels()->sum_grid(cells);
  add_members(self, gradient);
  return finish_tries(own, sum.tries, own->s_try, cells->tries.r,
                      self->untouched, gradient) +
         finish_outcomes(own, sum.outcomes, data->sigma, gradient);
}
