#ifndef HMCFIT_SKILL_POPULARITY_COLUMNS_H
#define HMCFIT_SKILL_POPULARITY_COLUMNS_H

#include "skill/popularity-cells.h"
#include "skill/rates.h"

/* The ranges in which single precision holds. Two such weights still multiply.
 */
enum { MAX_LOG_WEIGHT = 25 };

static inline bool member_fits(double level, double log_weight) {
  return fabs(level) < MAX_LEVEL && fabs(log_weight) < MAX_LOG_WEIGHT;
}

/* One side's members and the scalars, as the other side's rows meet them. */
typedef struct {
  const judge *judge;
  int side;
  rate_run all;
  float *log_weight, *log_sigma, *packed;
  rate_row
      shared; /* what every row has in common, with the form that suits any */
  /* How far from 0 a row's levels may be for the form to be by odds. */
  float try_room, outcome_room;
  bool scalars_fit;
} rate_columns;

rate_columns rate_columns_new(const judge *data, int side);
void read_columns(rate_columns *self, const double *x);
void reread_column(rate_columns *self, size_t member, const double *x);

static inline bool suits_odds(const rate_columns *self, double try_level,
                              double outcome_level) {
  return fabs(try_level) < self->try_room &&
         fabs(outcome_level) < self->outcome_room;
}

/* Adds the strays that the kernels leave out, and the slopes by the scalars. A
 * row may have a sigma of its own. */
static inline double finish_scalars(const rate_columns *self,
                                    const rate_sum *sum, size_t sigma_at,
                                    double untouched, double *gradient) {
  const popularity_model *own = self->judge->own;
  const double stray = self->shared.stray;
  gradient[own->stray] += (sum->by_stray - untouched) * stray;
  add_slope(gradient, own->spec.failures == NO_FAILURES ? sigma_at : own->s_try,
            sum->by_try_sigma);
  add_slope(gradient, sigma_at, sum->by_outcome_sigma);
  if (own->spec.failures == SOME_FAILURES)
    gradient[own->shown] += sum->by_log_shown;
  return sum->value - untouched * stray;
}

#endif
