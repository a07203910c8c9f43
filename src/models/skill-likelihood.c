#include "models/skill-likelihood.h"

#include "math/scalar.h"
#include "runtime/memory.h"

/* With o the odds of trying a problem, a cell's probability is
 *   solved: o F(z) / (1 + o)     failed: o F(-z) / (1 + o)
 *   skipped: 1 / (1 + o)         either: (1 + o F(-z)) / (1 + o),
 * so the powers of o are counts, and so is 1 + o if o is the user's alone. */

/* Past these, single precision overflows and the posterior has no mass. */
static const double MAX_LOG_ODDS = 40, MAX_LOG_SIGMA = 20, MAX_LEVEL = 1e6;

static cell_columns new_columns(size_t count) {
  return (cell_columns){NEW(float, count), NEW(float, count),
                        NEW(float, count)};
}

row_reader *rows_new(const judge *data) {
  row_reader *self = NEW(row_reader, 1);
  self->judge = data;
  self->sharpness = 1;
  self->mesh = mesh_new(data);
  self->stored = new_columns(
      larger(data->sides[USERS].spec.count, data->sides[PROBLEMS].spec.count));
  self->gathered = new_columns(data->longest_lists);
  self->minus_ones = NEW(float, data->longest_lists);
  for (size_t i = 0; i < data->longest_lists; i++) self->minus_ones[i] = -1;
  return self;
}

/* Without popularity the coordinate is the logit of q_skip. */
static double odds_sign(const judge *data) {
  return data->popularity ? 1 : -1;
}

/* Activity and popularity can wander where every problem is as good as tried,
 * so their effect levels off at the limit. */
static double bounded_odds(double log_odds) {
  return clamp(log_odds, -MAX_LOG_ODDS, MAX_LOG_ODDS);
}

static float bounded_exp(double x, double limit) {
  return expf((float)clamp(x, -limit, limit));
}

void rows_begin(row_reader *self, int side, const double *x) {
  const judge *data = self->judge;
  const skill_side_spec *other = &data->sides[1 - side].spec;
  self->side = side;
  self->columns = self->stored;
  if (other->log_sigma_at == ABSENT) self->columns.sharpness = NULL;
  if (other->odds_at == ABSENT) self->columns.odds = NULL;
  for (size_t member = 0; member < other->count; member++) {
    const int at = other->position[member];
    self->columns.level[at] = (float)level_of(data, 1 - side, member, x);
    if (self->columns.sharpness) {
      self->columns.sharpness[at] =
          bounded_exp(-x[other->log_sigma_at + member], MAX_LOG_SIGMA);
    }
    if (self->columns.odds) {
      self->columns.odds[at] = bounded_exp(
          odds_sign(data) * x[other->odds_at + member], MAX_LOG_ODDS);
    }
  }
  self->on_mesh =
      self->mesh &&
      mesh_build(self->mesh, side, x, self->columns.level, self->columns.odds);
}

/* Writes a run unless it is empty, and returns where the next one goes. */
static inline cell_run *put_run(const row_reader *self, cell_run *run,
                                cell_kind kind, const cell_columns *from,
                                size_t start, size_t end, const float *weight) {
  *run = (cell_run){
      .kind = kind,
      .count = end - start,
      .level = from->level + start,
      .sharpness = self->columns.sharpness ? from->sharpness + start : NULL,
      .odds = self->columns.odds ? from->odds + start : NULL,
      .weight = weight};
  return run + (end > start);
}

static void gather(float *restrict to, const float *restrict from,
                   const uint32_t *listed, size_t first, size_t end) {
  if (!from) return;
#pragma GCC unroll 4
  for (size_t i = first; i < end; i++) to[i] = from[listed[i]];
}

void rows_select(row_reader *self, size_t member) {
  static const cell_kind kinds[LISTS] = {
      CELL_SUCCESS, CELL_FAILURE, CELL_FAILURE, CELL_EITHER, CELL_ATTEMPT};
  const judge_side *side = &self->judge->sides[self->side];
  const size_t *start = side->list_start + member * LISTS;
  const uint32_t *listed = side->listed + start[0];
  const cell_columns *from = &self->columns, *to = &self->gathered;
  const size_t count = start[LISTS] - start[0];
  gather(to->level, from->level, listed, 0, count);
  gather(to->sharpness, from->sharpness, listed, 0, count);
  gather(to->odds, from->odds, listed, start[UNDO_EITHER] - start[0], count);
  cell_run *run = self->runs;
  for (cell_list list = 0; list < LISTS; list++) {
    run = put_run(self, run, kinds[list], to, start[list] - start[0],
                  start[list + 1] - start[0],
                  list >= UNDO_FAILURE ? self->minus_ones : NULL);
  }
  self->member = member;
  self->list_runs = (size_t)(run - self->runs);
}

static cell_run *put_untouched_runs(const row_reader *self, cell_run *run) {
  const int *bounds =
      self->judge->sides[self->side].spec.bounds + self->member * ROW_BOUNDS;
  const size_t easy_end = (size_t)bounds[0], hard_start = (size_t)bounds[1],
               hard_end = (size_t)bounds[2],
               end = self->judge->sides[1 - self->side].spec.count;
  const cell_columns *all = &self->columns;
  run = put_run(self, run, CELL_EITHER, all, easy_end, hard_start, NULL);
  run = put_run(self, run, CELL_FAILURE, all, hard_start, hard_end, NULL);
  run = put_run(self, run, CELL_EITHER, all, hard_end, end, NULL);
  if (!self->judge->popularity) return run;
  return put_run(self, run, CELL_ATTEMPT, all, 0, end, NULL);
}

static cell_sum sum_row(row_reader *self, double level, double odds) {
  const cell_row row = {.level = (float)level,
                        .sharpness = self->sharpness,
                        .odds = (float)odds,
                        .direction = self->side == USERS ? 1.0F : -1.0F,
                        .logit = self->judge->spec.logit};
  cell_run *end = self->runs + self->list_runs;
  cell_sum tabled = {0};
  if (self->on_mesh && self->side == USERS) {
    end += mesh_user_runs(self->mesh, self->member, &row, end);
  } else if (!self->on_mesh ||
             !mesh_problem_sum(self->mesh, self->member, row.level, &tabled)) {
    end = put_untouched_runs(self, end);
  }
  cell_sum sum =
      kernels->sum_cells(&row, self->runs, (size_t)(end - self->runs));
  sum.value += tabled.value;
  sum.by_level += tabled.by_level;
  return sum;
}

/* Turns the kernel's sum into the row's, with the terms that are counts. */
static void add_counted_terms(const row_reader *self, double log_odds,
                              double odds, cell_sum *sum) {
  const judge_side *side = &self->judge->sides[self->side];
  sum->value += side->tried[self->member] * log_odds;
  sum->by_log_odds += side->tried[self->member];
  if (self->judge->popularity) return;
  /* q_skip's prior, with its Jacobian, is one try and some skips. */
  const double cells =
      side->available[self->member] + (1 + self->judge->spec.prior_skips);
  sum->value += log_odds - cells * log(1 + odds);
  sum->by_log_odds += 1 - cells * odds / (1 + odds);
}

double row_likelihood(row_reader *self, const double *x, double *gradient) {
  const judge *data = self->judge;
  const judge_side *side = &data->sides[self->side];
  const size_t member = self->member, odds_at = side->spec.odds_at;
  const size_t sigma_at = side->spec.log_sigma_at == ABSENT
                              ? data->spec.log_sigma_at
                              : side->spec.log_sigma_at + member;
  const double level = level_of(data, self->side, member, x);
  const double log_sigma = sigma_at == ABSENT ? 0 : x[sigma_at];
  const double own_odds =
      odds_at == ABSENT ? 0 : odds_sign(data) * x[odds_at + member];
  const double log_odds = data->popularity ? bounded_odds(own_odds) : own_odds;
  if (!(fabs(level) < MAX_LEVEL && fabs(log_sigma) < MAX_LOG_SIGMA &&
        fabs(log_odds) <= MAX_LOG_ODDS)) {
    return -INFINITY;
  }
  const double odds = odds_at == ABSENT ? 1 : exp(log_odds);
  if (log_sigma != self->log_sigma) {
    self->log_sigma = log_sigma;
    self->sharpness = (float)exp(-log_sigma);
  }
  cell_sum sum = sum_row(self, level, odds);
  if (odds_at != ABSENT) {
    add_counted_terms(self, log_odds, odds, &sum);
    if (log_odds == own_odds)
      gradient[odds_at + member] += odds_sign(data) * sum.by_log_odds;
  }
  if (sigma_at != ABSENT) gradient[sigma_at] -= sum.by_log_sharpness;
  if (side->level_at[member] != ABSENT) {
    gradient[side->level_at[member]] += sum.by_level;
  }
  return sum.value;
}

/* At tiny odds, a cell's slope by them is the odds times its chance of failure.
 */
double row_missed_solves(row_reader *self, double skill) {
  const double odds = 1e-6;
  const judge_side *users = &self->judge->sides[USERS];
  return users->available[self->member] - users->tried[self->member] -
         sum_row(self, clamp(skill, -MAX_LEVEL, MAX_LEVEL), odds).by_log_odds /
             odds;
}

double some_rows(row_reader *self, size_t first, size_t end, const double *x,
                 double *gradient) {
  double total = 0;
  for (size_t i = first;
       i < smaller(end, self->judge->sides[self->side].spec.count); i++) {
    rows_select(self, i);
    total += row_likelihood(self, x, gradient);
  }
  return total;
}

double other_side_terms(const row_reader *self, const double *x) {
  if (!self->judge->popularity) return 0;
  const judge_side *other = &self->judge->sides[1 - self->side];
  double total = 0;
  for (size_t i = 0; i < other->spec.count; i++) {
    total += other->tried[i] * bounded_odds(x[other->spec.odds_at + i]);
  }
  return total;
}

double all_rows(row_reader *self, const double *x, double *gradient) {
  return some_rows(self, 0, SIZE_MAX, x, gradient) + other_side_terms(self, x);
}
