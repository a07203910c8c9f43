#include "models/skill-pointwise.h"

#include "math/scalar.h"

static double constrained(const skill_spec *spec, size_t at, double x) {
  switch (spec->transform[at]) {
  case TRANSFORM_SHIFT:
    return spec->origin + x;
  case TRANSFORM_LOG:
    return exp(x);
  case TRANSFORM_LOGIT:
    return logistic(x);
  default:
    return x;
  }
}

static double unconstrained(const skill_spec *spec, size_t at, double value) {
  switch (spec->transform[at]) {
  case TRANSFORM_SHIFT:
    return value - spec->origin;
  case TRANSFORM_LOG:
    return log(value);
  case TRANSFORM_LOGIT:
    return log(value / (1 - value));
  default:
    return value;
  }
}

void skill_outputs(const judge *data, const double *x, double *outputs) {
  const skill_spec *spec = &data->spec;
  for (int side = 0; side < SIDES; side++) {
    for (size_t i = 0; i < spec->sides[side].count; i++) {
      *outputs++ = spec->origin + level_of(data, side, i, x);
    }
  }
  for (size_t at = data->levels; at < spec->dim; at++)
    *outputs++ = constrained(spec, at, x[at]);
}

void skill_coordinates(const judge *data, const double *outputs, size_t stride,
                       double *x) {
  const skill_spec *spec = &data->spec;
  for (int side = 0; side < SIDES; side++) {
    for (size_t i = 0; i < spec->sides[side].count; i++, outputs += stride) {
      const size_t at = data->sides[side].level_at[i];
      if (at != ABSENT) x[at] = *outputs - spec->origin;
    }
  }
  for (size_t at = data->levels; at < spec->dim; at++, outputs += stride) {
    x[at] = unconstrained(spec, at, *outputs);
  }
}

/* A row holds q_skip's prior, and lacks the powers of the problems' odds. */
static double row_correction(const row_reader *rows, const double *x) {
  const judge_side *users = &rows->judge->sides[USERS];
  if (users->spec.odds_at == ABSENT) return 0;
  if (!rows->judge->popularity) {
    const double logit = x[users->spec.odds_at + rows->member];
    const double skips = rows->judge->spec.prior_skips;
    return (1 + skips) * log1p_exp(logit) - skips * logit;
  }
  const size_t *start = users->list_start + rows->member * LISTS;
  double sum = 0;
  for (size_t i = start[ADD_SUCCESS]; i < start[UNDO_FAILURE]; i++) {
    sum += logf(rows->columns.odds[users->listed[i]]);
  }
  return sum;
}

void user_log_likelihoods(row_reader *rows, const double *x, double *scratch,
                          double *out, size_t stride) {
  rows_begin(rows, USERS, x);
  for (size_t user = 0; user < rows->judge->sides[USERS].spec.count; user++) {
    rows_select(rows, user);
    out[user * stride] =
        row_likelihood(rows, x, scratch) + row_correction(rows, x);
  }
}
