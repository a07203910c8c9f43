#include "skill/popularity-likelihood.h"

#include <string.h>

#include "math/interpolate.h"
#include "math/kernels.h"
#include "math/vector.h"
#include "runtime/host.h"

enum { FLOAT_PADDING = 32 };

typedef struct {
  float *reach, *level, *inverse_sigma, *weight;
} rate_columns;

/* The last row's, which is usually the next one's too. */
typedef struct {
  double from, to;
} remembered;

typedef struct {
  const judge *judge;
  const popularity_model *own;
  int side;
  size_t member, others, stride;
  rate_columns all, gathered;
  bool has_sigmas;   /* the other side has one for each member */
  float *mix[SIDES]; /* an interest's members lie together */
  even_nodes nodes;  /* none if the members themselves are cheaper */
  float *node_level, *node_weight, *interest_weight, *row_weight;
  double *spread;
  rate_run untouched, recorded;
  size_t solved;
  bool on_mesh;
  remembered inverse_s_try, inverse_sigma, stray, shown;
} popularity_rows;

static size_t whole_vectors(size_t count) {
  return round_up(count, FLOAT_PADDING);
}

static rate_columns new_columns(size_t count) {
  return (rate_columns){NEW(float, count), NEW(float, count), NEW(float, count),
                        NEW(float, count)};
}

void *popularity_rows_new(const judge *data) {
  const popularity_model *own = data->own;
  const size_t *count = data->spec.count, interests = own->spec.interests;
  const size_t most = larger(count[USERS], count[PROBLEMS]),
               stride = whole_vectors(most);
  popularity_rows *self = NEW(popularity_rows, 1);
  *self = (popularity_rows){.judge = data,
                            .own = own,
                            .stride = stride,
                            .all = new_columns(most),
                            .gathered = new_columns(most),
                            .node_level = NEW(float, MAX_NODES + most),
                            .node_weight = NEW(float, MAX_NODES + stride),
                            .interest_weight = NEW(float, MAX_NODES *interests),
                            .row_weight = NEW(float, stride),
                            .spread = NEW(double, MAX_NODES *interests),
                            .inverse_s_try = {0, 1},
                            .inverse_sigma = {0, 1},
                            .stray = {0, 1},
                            .shown = {0, 1}};
  for (int side = 0; side < SIDES; side++) {
    self->mix[side] = NEW(float, stride *interests);
    for (size_t i = 0; i < count[side] * interests; i++)
      self->mix[side][i % interests * stride + i / interests] =
          own->sides[side].mix[i];
  }
  return self;
}

static inline void read_member(const popularity_rows *self, size_t i,
                               const double *x) {
  const judge *data = self->judge;
  const popularity_model *own = self->own;
  const rate_columns *all = &self->all;
  if (self->side == PROBLEMS) {
    all->reach[i] = (float)x[own->reach + i];
    all->level[i] = (float)x[own->accuracy + i];
    all->weight[i] = bounded_exp(x[own->activity + i], MAX_LOG_WEIGHT);
    return;
  }
  all->reach[i] = (float)difficulty_of(data, i, x);
  all->weight[i] = own->spec.offered[i]
                       ? bounded_exp(output_value(data, own->popularity + i, x),
                                     MAX_LOG_WEIGHT)
                       : 0;
  if (self->has_sigmas)
    all->inverse_sigma[i] = bounded_exp(-x[data->sigma + i], MAX_LOG_SIGMA);
}

/* Adds `count` members to the nodes' sums, from the `first` on. */
static void spread_members(const popularity_rows *self, size_t first,
                           size_t count) {
  const size_t interests = self->own->spec.interests;
  skill_kernels()->spread(&self->nodes,
                          &(rate_run){count, self->all.reach + first, NULL,
                                      self->all.weight + first},
                          self->own->sides[1 - self->side].mix +
                              first * interests,
                          interests, self->spread);
}

static void store_nodes(const popularity_rows *self, size_t first, size_t end) {
  const size_t interests = self->own->spec.interests,
               stride = whole_vectors(self->nodes.count);
  for (size_t k = 0; k < interests; k++) {
    for (size_t i = first; i < end; i++)
      self->interest_weight[k * stride + i] =
          (float)self->spread[i * interests + k];
  }
}

/* Without failures to tell them apart, sigma serves as s_try. */
static bool tries_by_sigma(const popularity_rows *self) {
  return self->own->spec.failures == NO_FAILURES;
}

void popularity_begin(void *rows, int side, const double *x) {
  popularity_rows *self = rows;
  const judge_spec *spec = &self->judge->spec;
  self->side = side;
  self->others = spec->count[1 - side];
  self->has_sigmas = spec->own_sigmas && side == USERS;
  for (size_t i = 0; i < self->others; i++) read_member(self, i, x);
  if ((spec->own_sigmas && tries_by_sigma(self)) ||
      !lay_nodes(&self->nodes, self->all.reach, self->others,
                 exp(x[self->own->s_try]) * mesh_spacing(spec),
                 smaller(MAX_NODES, self->others / 2), self->node_level)) {
    self->nodes.count = 0;
  } else {
    zero_vector(self->spread, self->nodes.count * self->own->spec.interests);
    spread_members(self, 0, self->others);
    store_nodes(self, 0, self->nodes.count);
  }
}

static void respread(const popularity_rows *self, size_t member) {
  const size_t first =
      first_node(node_position(&self->nodes, self->all.reach[member]));
  spread_members(self, member, 1);
  store_nodes(self, first, first + STENCIL);
}

void popularity_refresh(void *rows, size_t member, const double *x) {
  const popularity_rows *self = rows;
  self->all.weight[member] *= -1;
  if (self->nodes.count > 0) respread(self, member);
  read_member(self, member, x);
  if (self->nodes.count == 0) return;
  if (stencil_fits(node_position(&self->nodes, self->all.reach[member]),
                   self->nodes.count)) {
    respread(self, member);
  } else {
    popularity_begin(rows, self->side, x);
  }
}

/* The mesh covers every cell, so those that were not available are taken back.
 */
static void select_on_mesh(popularity_rows *self, const size_t *start) {
  const popularity_side *side = &self->own->sides[self->side];
  const size_t interests = self->own->spec.interests;
  size_t count = self->nodes.count;
  skill_kernels()->combine(self->node_weight,
                           side->mix + self->member * interests, interests,
                           self->interest_weight, whole_vectors(count), count);
  for (size_t i = start[UNAVAILABLE_CELLS]; i < start[CELL_LISTS];
       i++, count++) {
    self->node_level[count] = self->all.reach[side->other[i]];
    self->node_weight[count] = -self->all.weight[side->other[i]] *
                               (side->exposure ? side->exposure[i] : 1);
  }
  self->untouched =
      (rate_run){count, self->node_level, NULL, self->node_weight};
}

static void select_in_full(popularity_rows *self, const size_t *start) {
  const popularity_side *side = &self->own->sides[self->side];
  const size_t interests = self->own->spec.interests;
  float *weight = self->row_weight;
  if (side->exposure) {
    skill_kernels()->combine(weight, side->mix + self->member * interests,
                             interests, self->mix[1 - self->side], self->stride,
                             self->others);
    skill_kernels()->multiply(weight, self->all.weight, self->others);
  } else {
    memcpy(weight, self->all.weight, self->others * sizeof *weight);
  }
  for (size_t i = start[0]; i < start[CELL_LISTS]; i++)
    weight[side->other[i]] = 0;
  self->untouched = (rate_run){
      self->others, self->all.reach,
      self->has_sigmas && tries_by_sigma(self) ? self->all.inverse_sigma : NULL,
      weight};
}

void popularity_select(void *rows, size_t member) {
  popularity_rows *self = rows;
  const popularity_side *side = &self->own->sides[self->side];
  const size_t *start = side->start + member * CELL_LISTS,
               count = start[UNAVAILABLE_CELLS] - start[0];
  const uint32_t *other = side->other + start[0];
  const rate_columns *from = &self->all, *to = &self->gathered;
  self->member = member;
  self->solved = start[FAILED_CELLS] - start[0];
  gather(to->reach, from->reach, other, 0, count);
  skill_kernels()->gather_cells(
      to->weight, from->weight, other,
      side->exposure ? side->exposure + start[0] : NULL, count);
  if (self->side == PROBLEMS && !tries_by_sigma(self))
    gather(to->level, from->level, other, 0, count);
  if (self->has_sigmas)
    gather(to->inverse_sigma, from->inverse_sigma, other, 0, count);
  self->recorded = (rate_run){
      count, to->reach,
      self->has_sigmas && tries_by_sigma(self) ? to->inverse_sigma : NULL,
      to->weight};
  /* In a crowded row, taking back the recorded cells would lose too many
   * digits. */
  self->on_mesh = self->nodes.count > 0 &&
                  2 * (start[CELL_LISTS] - start[0]) < self->others;
  (self->on_mesh ? select_on_mesh : select_in_full)(self, start);
}

static float inverse_of(remembered *last, double log_scale) {
  if (log_scale != last->from) *last = (remembered){log_scale, exp(-log_scale)};
  return (float)last->to;
}

static double outcome_terms(popularity_rows *self, rate_row row,
                            const double *x, double *gradient) {
  const judge *data = self->judge;
  const bool is_user = self->side == USERS;
  const size_t sigma_at = row_sigma_at(data, self->side, self->member);
  const bool all_shown = self->own->spec.failures == ALL_FAILURES;
  row.log_r = all_shown ? 0 : (float)x[self->own->shown];
  row.r = inverse_of(&self->shown, -row.log_r);
  if (!outcomes_fit(coordinate_or_zero(sigma_at, x), row.r)) return -INFINITY;
  if (is_user) row.level = (float)x[self->own->accuracy + self->member];
  row.inverse_sigma =
      inverse_of(&self->inverse_sigma, coordinate_or_zero(sigma_at, x));
  const rate_run run = {self->recorded.count,
                        is_user ? self->gathered.reach : self->gathered.level,
                        self->has_sigmas ? self->gathered.inverse_sigma : NULL,
                        NULL};
  const rate_sum sum = skill_kernels()->sum_outcomes(&row, &run, self->solved);
  add_slope(gradient,
            is_user ? self->own->accuracy + self->member
                    : data->coordinate_of[data->difficulty + self->member],
            sum.by_level);
  return finish_outcomes(self->own, sum, sigma_at, gradient);
}

/* The coordinate of the scale on which the selected member's records thin out.
 */
static size_t try_scale_at(const popularity_rows *self) {
  return tries_by_sigma(self)
             ? row_sigma_at(self->judge, self->side, self->member)
             : self->own->s_try;
}

static inline rate_row row_at(popularity_rows *self, double level, float weight,
                              const double *x) {
  /* With every failure recorded, skill plays no part in what is tried. */
  const float slope =
      self->own->spec.failures == ALL_FAILURES
          ? 0
          : inverse_of(&self->inverse_s_try,
                       coordinate_or_zero(try_scale_at(self), x));
  return (rate_row){(float)level,
                    slope,
                    weight,
                    inverse_of(&self->stray, -x[self->own->stray]),
                    self->side == USERS ? 1.0F : -1.0F,
                    self->judge->spec.logit,
                    0};
}

double popularity_likelihood(void *rows, const double *x, double *gradient) {
  popularity_rows *self = rows;
  const judge *data = self->judge;
  const popularity_model *own = self->own;
  const size_t member = self->member;
  const bool is_user = self->side == USERS;
  if (!is_user && !own->spec.offered[member]) return 0;
  const size_t level_at = is_user
                              ? own->reach + member
                              : data->coordinate_of[data->difficulty + member];
  const size_t weight_at = is_user
                               ? own->activity + member
                               : data->coordinate_of[own->popularity + member];
  const size_t scale_at = try_scale_at(self);
  const double level = is_user ? x[level_at] : difficulty_of(data, member, x);
  if (!(member_fits(level, x[weight_at]) &&
        scales_fit(coordinate_or_zero(scale_at, x), x[own->stray])))
    return -INFINITY;
  const rate_row row = row_at(self, level, expf((float)x[weight_at]), x);
  const rate_sum sum = skill_kernels()->sum_rates(
      &row, &self->untouched, &self->recorded, self->on_mesh);
  gradient[weight_at] += sum.by_log_weight;
  add_slope(gradient, level_at, sum.by_level);
  return finish_tries(own, sum, scale_at, row.r,
                      own->sides[self->side].untouched[member], gradient) +
         (tries_by_sigma(self) ? 0 : outcome_terms(self, row, x, gradient));
}

static double rate_of(const rate_row *row, const rate_run *run) {
  return -skill_kernels()->sum_rates(row, run, &(rate_run){0}, false).value;
}

row_rates popularity_rates(void *rows, double level, const double *x) {
  popularity_rows *self = rows;
  const rate_row row = row_at(self, level, 1, x);
  const double recorded = rate_of(&row, &self->recorded);
  return (row_rates){rate_of(&row, &self->untouched) -
                         (self->on_mesh ? recorded : 0),
                     recorded};
}
