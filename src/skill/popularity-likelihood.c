#include "skill/popularity-likelihood.h"

#include <string.h>

#include "runtime/host.h"
#include "skill/kernels.h"
#include "skill/popularity-mesh.h"

/* What the rows of one side meet. */
typedef struct {
  rate_columns columns;
  rate_mesh mesh;
  rate_run in_full; /* the columns, with one row's weights */
  float *mix;       /* an interest's columns lie together */
} facing_side;

typedef enum { NOT_GATHERED, AS_LEVELS, AS_ODDS } gathering;

typedef struct {
  const judge *judge;
  const popularity_model *own;
  facing_side sides[SIDES], *facing;
  int side;
  /* The selected row. */
  size_t member, first_cell;
  rate_row row;
  row_cells cells;
  gathering gathered;
  rate_run recorded_room;
} popularity_rows;

static void prepare_side(facing_side *self, const judge *data, int side) {
  const popularity_model *own = data->own;
  const size_t count = data->spec.count[side], interests = own->spec.interests,
               stride = whole_blocks(count);
  self->columns = rate_columns_new(data, side);
  self->mesh = rate_mesh_new(&self->columns);
  self->in_full = self->columns.all;
  self->in_full.weight = NEW(float, stride);
  self->mix = NEW(float, stride *interests);
  for (size_t i = 0; i < count * interests; i++)
    self->mix[i % interests * stride + i / interests] = own->sides[side].mix[i];
}

static column_curves new_curves(size_t count) {
  return (column_curves){NEW(float, count), NEW(float, count),
                         NEW(float, count)};
}

void *popularity_rows_new(const judge *data) {
  const size_t most =
      larger(data->spec.count[USERS], data->spec.count[PROBLEMS]);
  popularity_rows *self = NEW(popularity_rows, 1);
  *self =
      (popularity_rows){.judge = data,
                        .own = data->own,
                        .recorded_room = {0, NEW(float, most), new_curves(most),
                                          new_curves(most)}};
  for (int side = 0; side < SIDES; side++)
    prepare_side(self->sides + side, data, side);
  return self;
}

/* The copy shares an array between its two curves wherever `all` does. */
static rate_run laid_out_like(const rate_run *all, rate_run room) {
  if (all->outcomes.level == all->tries.level)
    room.outcomes.level = room.tries.level;
  if (!all->outcomes.inverse_sigma) room.outcomes.inverse_sigma = NULL;
  room.tries.inverse_sigma =
      all->tries.inverse_sigma ? room.outcomes.inverse_sigma : NULL;
  return room;
}

void popularity_begin(void *rows, int side, const double *x) {
  popularity_rows *self = rows;
  self->side = side;
  self->facing = self->sides + (1 - side);
  read_columns(&self->facing->columns, x);
  lay_mesh(&self->facing->mesh);
  self->row = self->facing->columns.shared;
  self->cells.recorded =
      laid_out_like(&self->facing->columns.all, self->recorded_room);
}

void popularity_refresh(void *rows, size_t member, const double *x) {
  facing_side *facing = ((popularity_rows *)rows)->facing;
  respread(&facing->mesh, member, -1);
  reread_column(&facing->columns, member, x);
  if (!respread(&facing->mesh, member, 1)) lay_mesh(&facing->mesh);
}

static void weigh_in_full(const popularity_rows *self, const size_t *start) {
  const popularity_side *side = &self->own->sides[self->side];
  const size_t interests = self->own->spec.interests;
  const rate_run *all = &self->facing->columns.all;
  float *weight = self->facing->in_full.weight;
  if (side->exposure) {
    skill_kernels()->combine(weight, side->mix + self->member * interests,
                             interests, self->facing->mix,
                             whole_blocks(all->count), all->count);
    skill_kernels()->multiply(weight, all->weight, all->count);
  } else {
    memcpy(weight, all->weight, all->count * sizeof *weight);
  }
  for (size_t i = start[0]; i < start[CELL_LISTS]; i++)
    weight[side->other[i]] = 0;
}

void popularity_select(void *rows, size_t member) {
  popularity_rows *self = rows;
  const size_t *start =
      self->own->sides[self->side].start + member * CELL_LISTS;
  rate_mesh *mesh = &self->facing->mesh;
  row_cells *cells = &self->cells;
  self->member = member;
  self->first_cell = start[0];
  self->gathered = NOT_GATHERED;
  cells->recorded.count = start[UNAVAILABLE_CELLS] - start[0];
  cells->solved = start[FAILED_CELLS] - start[0];
  /* In a crowded row, taking back the recorded cells would lose too many
   * digits. */
  cells->untouched_includes_recorded =
      mesh->nodes.count > 0 &&
      2 * (start[CELL_LISTS] - start[0]) < mesh->columns->all.count;
  if (cells->untouched_includes_recorded) {
    weigh_mesh(mesh, member);
    cells->untouched = &mesh->run;
  } else {
    weigh_in_full(self, start);
    cells->untouched = &self->facing->in_full;
  }
}

static void gather_recorded(popularity_rows *self, gathering how) {
  const popularity_side *side = &self->own->sides[self->side];
  const rate_columns *columns = &self->facing->columns;
  const rate_run *from = &columns->all, *to = &self->cells.recorded;
  const uint32_t *other = side->other + self->first_cell;
  const float *exposure =
      side->exposure ? side->exposure + self->first_cell : NULL;
  self->gathered = how;
  if (how == AS_ODDS) {
    skill_kernels()->gather_packed(to, columns->packed, other, exposure);
    return;
  }
  skill_kernels()->gather_cells(to->weight, from->weight, other, exposure,
                                to->count);
  gather(to->tries.level, from->tries.level, other, 0, to->count);
  if (self->row.has_outcomes && to->outcomes.level != to->tries.level)
    gather(to->outcomes.level, from->outcomes.level, other, 0, to->count);
  gather(to->outcomes.inverse_sigma, from->outcomes.inverse_sigma, other, 0,
         to->count);
}

/* Only the users' rows need give the slopes by the scalars. */
static inline void place_row(popularity_rows *self, double try_level,
                             double outcome_level, double log_weight) {
  const rate_columns *columns = &self->facing->columns;
  const gathering wanted =
      suits_odds(columns, try_level, outcome_level) ? AS_ODDS : AS_LEVELS;
  rate_row *row = &self->row;
  row->tries.level = (float)try_level;
  row->outcomes.level = (float)outcome_level;
  row->log_weight = (float)log_weight;
  row->form = wanted == AS_LEVELS   ? columns->shared.form
              : self->side == USERS ? BY_ODDS
                                    : BY_ODDS_ALONE;
  if (self->gathered != wanted) gather_recorded(self, wanted);
}

/* For a problem that has its own. False if that is out of range. */
static bool take_sigma(popularity_rows *self, const double *x) {
  const double log_sigma = x[self->judge->sigma + self->member];
  self->row.outcomes.inverse_sigma = -bounded_exp(-log_sigma, MAX_LOG_SIGMA);
  if (!self->row.has_outcomes)
    self->row.tries.inverse_sigma = self->row.outcomes.inverse_sigma;
  return fabs(log_sigma) < MAX_LOG_SIGMA;
}

static bool has_own_sigma(const popularity_rows *self) {
  return self->side == PROBLEMS && self->judge->spec.own_sigmas;
}

double popularity_likelihood(void *rows, const double *x, double *gradient) {
  popularity_rows *self = rows;
  const judge *data = self->judge;
  const popularity_model *own = self->own;
  const size_t member = self->member;
  const bool is_user = self->side == USERS;
  if (!is_user && !own->spec.offered[member]) return 0;
  const size_t try_at = is_user
                            ? own->reach + member
                            : data->coordinate_of[data->difficulty + member],
               outcome_at = is_user ? own->accuracy + member : try_at,
               weight_at = is_user
                               ? own->activity + member
                               : data->coordinate_of[own->popularity + member];
  const double level = is_user ? x[try_at] : difficulty_of(data, member, x);
  const rate_columns *columns = &self->facing->columns;
  if (!(member_fits(level, x[weight_at]) && columns->scalars_fit) ||
      (has_own_sigma(self) && !take_sigma(self, x)))
    return -INFINITY;
  place_row(self, level, is_user ? x[outcome_at] : level, x[weight_at]);
  const rate_sum sum = skill_kernels()->sum_rates(&self->row, &self->cells);
  gradient[weight_at] += sum.by_log_weight;
  add_slope(gradient, try_at, sum.by_try_level);
  add_slope(gradient, outcome_at, sum.by_outcome_level);
  return finish_scalars(columns, &sum, row_sigma_at(data, self->side, member),
                        own->sides[self->side].untouched[member], gradient);
}

double untouched_rate(void *rows, double reach) {
  popularity_rows *self = rows;
  const row_cells *cells = &self->cells;
  place_row(self, reach, reach, 0);
  const double total =
      skill_kernels()->total_rate(&self->row, cells->untouched);
  if (!cells->untouched_includes_recorded) return total;
  return total - skill_kernels()->total_rate(&self->row, &cells->recorded);
}

void popularity_profile(void *rows, const double *x, rate_profile *profile) {
  popularity_rows *self = rows;
  if (has_own_sigma(self)) take_sigma(self, x);
  if (self->gathered != AS_LEVELS) gather_recorded(self, AS_LEVELS);
  skill_kernels()->profile_rates(&self->row, &self->cells, profile);
}
