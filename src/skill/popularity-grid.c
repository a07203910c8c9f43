#include "skill/popularity-grid.h"

#include <string.h>

#include "runtime/host.h"
#include "skill/kernels.h"
#include "skill/popularity-columns.h"

/* A row costs about as much as this many cells of the grid. */
static const double ROW_COST = 90;

/* Past this many rows, threads share them. */
enum { MOST_ROWS = 600, WIDEST_VECTOR = 16 };

typedef struct {
  const judge *judge;
  rate_columns problems;
  float *reach, *accuracy, *activity;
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
    for (size_t q = 0; q < cells->problems.count; q++)
      exposure[q] = own->spec.offered[q] ? exposure_of(&own->spec, n, q) : 0;
    for (size_t i = start[0]; i < start[UNAVAILABLE_CELLS]; i++)
      state[side->other[i]] = i < start[FAILED_CELLS] ? 2 : 1;
    for (size_t i = start[UNAVAILABLE_CELLS]; i < start[CELL_LISTS]; i++)
      exposure[side->other[i]] = 0;
    self->untouched += side->untouched[n];
  }
}

void *popularity_grid_new(const judge *data) {
  const size_t users = data->spec.count[USERS],
               problems = data->spec.count[PROBLEMS],
               stride = round_up(problems, WIDEST_VECTOR);
  float *exposure = NEW(float, users *stride),
        *state = NEW(float, users *stride);
  popularity_grid *self = NEW(popularity_grid, 1);
  *self = (popularity_grid){.judge = data,
                            .problems = rate_columns_new(data, PROBLEMS),
                            .reach = NEW(float, users),
                            .accuracy = NEW(float, users),
                            .activity = NEW(float, users)};
  self->cells = (cell_grid){.users = users,
                            .stride = stride,
                            .exposure = exposure,
                            .state = state,
                            .reach = self->reach,
                            .accuracy = self->accuracy,
                            .activity = self->activity,
                            .problems = self->problems.all,
                            .by_user = NEW(float, USER_SLOPES *users),
                            .by_difficulty = NEW(float, stride),
                            .by_popularity = NEW(float, stride)};
  fill_cells(self, exposure, state);
  return self;
}

/* False if a member is out of range. */
static bool read_members(popularity_grid *self, const double *x) {
  const popularity_model *own = self->judge->own;
  rate_columns *problems = &self->problems;
  read_columns(problems, x);
  bool fits = problems->scalars_fit, by_odds = true;
  for (size_t n = 0; n < self->cells.users; n++) {
    fits &= member_fits(x[own->reach + n], x[own->activity + n]);
    by_odds &= suits_odds(problems, x[own->reach + n], x[own->accuracy + n]);
    self->reach[n] = (float)x[own->reach + n];
    self->accuracy[n] = (float)x[own->accuracy + n];
    self->activity[n] = (float)x[own->activity + n];
  }
  for (size_t q = 0; q < problems->all.count; q++)
    fits &= !own->spec.offered[q] ||
            member_fits(problems->all.tries.level[q], problems->log_weight[q]);
  self->cells.shared = problems->shared;
  if (by_odds) self->cells.shared.form = BY_ODDS;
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
  for (size_t q = 0; q < cells->problems.count; q++) {
    add_slope(gradient, data->coordinate_of[data->difficulty + q],
              cells->by_difficulty[q]);
    add_slope(gradient, data->coordinate_of[own->popularity + q],
              cells->by_popularity[q]);
  }
}

double popularity_grid_likelihood(void *grid, const double *x,
                                  double *gradient) {
  popularity_grid *self = grid;
  const cell_grid *cells = &self->cells;
  if (!read_members(self, x)) return -INFINITY;
  memset(cells->by_difficulty, 0, cells->stride * sizeof(float));
  memset(cells->by_popularity, 0, cells->stride * sizeof(float));
  const rate_sum sum = skill_kernels()->sum_grid(cells);
  add_members(self, gradient);
  return finish_scalars(&self->problems, &sum, self->judge->sigma,
                        self->untouched, gradient);
}
