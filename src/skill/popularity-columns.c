#include "skill/popularity-columns.h"

#include "runtime/host.h"
#include "skill/kernels.h"

static const double LEAST_LOG_SHOWN = -27, MOST_LOG_SHOWN = 9;

rate_columns rate_columns_new(const judge *data, int side) {
  const failure_record failures =
      ((const popularity_model *)data->own)->spec.failures;
  const size_t count = data->spec.count[side];
  const bool has_sigmas = side == PROBLEMS && data->spec.own_sigmas;
  float *level = NEW(float, count),
        *inverse_sigma = has_sigmas ? NEW(float, count) : NULL;
  /* Without failures to tell them apart, sigma serves as s_try. */
  return (rate_columns){
      .judge = data,
      .side = side,
      .all = {count,
              NEW(float, count),
              {level, failures == NO_FAILURES ? inverse_sigma : NULL,
               NEW(float, count)},
              {side == USERS ? NEW(float, count) : level, inverse_sigma,
               NEW(float, count)}},
      .log_weight = NEW(float, count),
      .log_sigma = has_sigmas ? NEW(float, count) : NULL,
      .packed = NEW(float, PACKED *count),
      .shared = {.form = data->spec.logit ? LOGIT : PROBIT,
                 .has_outcomes = failures != NO_FAILURES}};
}

static void read_scalars(rate_columns *self, const double *x) {
  const judge *data = self->judge;
  const popularity_model *own = data->own;
  const failure_record failures = own->spec.failures;
  const double direction = self->side == PROBLEMS ? 1 : -1,
               log_sigma = data->spec.own_sigmas ? 0 : x[data->sigma],
               log_s_try = failures == NO_FAILURES ? log_sigma : x[own->s_try],
               log_shown = failures == SOME_FAILURES ? x[own->shown] : 0;
  self->scalars_fit = fabs(log_sigma) < MAX_LOG_SIGMA &&
                      fabs(log_s_try) < MAX_LOG_SIGMA &&
                      fabs(x[own->stray]) < MAX_LOG_WEIGHT &&
                      log_shown > LEAST_LOG_SHOWN && log_shown < MOST_LOG_SHOWN;
  rate_row *shared = &self->shared;
  /* With every failure recorded, skill plays no part in what is tried. */
  shared->tries.inverse_sigma =
      failures == ALL_FAILURES ? 0 : (float)(direction * exp(-log_s_try));
  shared->outcomes.inverse_sigma = (float)(direction * exp(-log_sigma));
  shared->stray = (float)exp(x[own->stray]);
  shared->log_shown = (float)log_shown;
}

static void read_values(const rate_columns *self, size_t first, size_t end,
                        const double *x) {
  const judge *data = self->judge;
  const popularity_model *own = data->own;
  const rate_run *all = &self->all;
  for (size_t n = first; self->side == USERS && n < end; n++) {
    all->tries.level[n] = (float)x[own->reach + n];
    all->outcomes.level[n] = (float)x[own->accuracy + n];
    self->log_weight[n] = (float)x[own->activity + n];
  }
  for (size_t q = first; self->side == PROBLEMS && q < end; q++) {
    all->tries.level[q] = (float)difficulty_of(data, q, x);
    self->log_weight[q] = (float)output_value(data, own->popularity + q, x);
    if (self->log_sigma) self->log_sigma[q] = (float)x[data->sigma + q];
  }
}

/* Takes the odds, and returns `room` or any less that these members leave. */
static float take_odds(const column_curves *curves, row_curve row, float widest,
                       float room, size_t first, size_t end) {
  skill_kernels()->exponentiate(curves->odds + first, curves->level + first,
                                row.inverse_sigma, WIDEST_ODDS, end - first);
  const float own =
      widest / fabsf(row.inverse_sigma) -
      skill_kernels()->largest_size(curves->level + first, end - first);
  return own < room ? own : room;
}

static void read_members(rate_columns *self, size_t first, size_t end,
                         const double *x) {
  const rate_run *all = &self->all;
  const rate_row *shared = &self->shared;
  read_values(self, first, end, x);
  skill_kernels()->exponentiate(all->weight + first, self->log_weight + first,
                                1, MAX_LOG_WEIGHT, end - first);
  if (self->log_sigma)
    skill_kernels()->exponentiate(all->outcomes.inverse_sigma + first,
                                  self->log_sigma + first, -1, MAX_LOG_SIGMA,
                                  end - first);
  if (!(self->try_room > 0)) return;
  self->try_room = take_odds(&all->tries, shared->tries, WIDEST_ODDS,
                             self->try_room, first, end);
  if (shared->has_outcomes)
    self->outcome_room = take_odds(&all->outcomes, shared->outcomes,
                                   WIDEST_ODDS - fabsf(shared->log_shown),
                                   self->outcome_room, first, end);
  for (size_t i = first; i < end; i++) {
    float *to = self->packed + PACKED * i;
    to[PACKED_WEIGHT] = all->weight[i];
    to[PACKED_TRY_ODDS] = all->tries.odds[i];
    to[PACKED_OUTCOME_ODDS] = all->outcomes.odds[i];
    to[PACKED_LEVEL] = all->tries.level[i];
  }
}

void read_columns(rate_columns *self, const double *x) {
  const judge_spec *spec = &self->judge->spec;
  read_scalars(self, x);
  self->try_room = self->outcome_room =
      spec->logit && !spec->own_sigmas ? INFINITY : 0;
  read_members(self, 0, self->all.count, x);
}

void reread_column(rate_columns *self, size_t member, const double *x) {
  read_members(self, member, member + 1, x);
}
