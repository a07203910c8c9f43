#ifndef HMCFIT_SKILL_RATES_H
#define HMCFIT_SKILL_RATES_H

#include <stdbool.h>
#include <stddef.h>

/* What the kernels are told of the model in which problems differ in
 * popularity. A cell has two curves, F(z) with z = (row level - column level) *
 * both inverse sigmas. It leaves records at the rate both weights * F(z of
 * tries) + stray, and a record is a solve with odds F(z of outcomes) / (shown
 * F(-z)). */

/* Under the logit link with one sigma, exp(-z) is the row's odds times the
 * column's, so a cell needs no exponential for its curves. The last form reads
 * no levels, and so gives no slopes by the scalars. */
typedef enum { PROBIT, LOGIT, BY_ODDS, BY_ODDS_ALONE } curve_form;

/* Odds hold in single precision while the row and the columns are, between
 * them, within this many sigmas of 0. */
enum { WIDEST_ODDS = 60 };

/* The inverse sigma is negative for a problem. */
typedef struct {
  float level, inverse_sigma;
} row_curve;

/* `inverse_sigma` is NULL for all 1, and `odds` is exp(level * the row's
 * inverse sigma). */
typedef struct {
  float *level, *inverse_sigma, *odds;
} column_curves;

typedef struct {
  size_t count;
  float *weight;
  column_curves tries, outcomes;
} rate_run;

/* A column's values side by side, for gathering. */
enum {
  PACKED_WEIGHT,
  PACKED_TRY_ODDS,
  PACKED_OUTCOME_ODDS,
  PACKED_LEVEL,
  PACKED
};

typedef struct {
  row_curve tries, outcomes;
  float log_weight, stray, log_shown;
  curve_form form;
  bool has_outcomes;
} rate_row;

/* The first `solved` of the recorded cells are solves. */
typedef struct {
  const rate_run *untouched;
  rate_run recorded;
  size_t solved;
  bool untouched_includes_recorded;
} row_cells;

/* A log likelihood that leaves out the untouched cells' strays, and its slopes
 * by the row's values. Each sigma is by its log. */
typedef struct {
  double value;
  float by_try_level, by_outcome_level, by_log_weight, by_stray;
  float by_try_sigma, by_outcome_sigma, by_log_shown;
} rate_sum;

/* One problem at each of several difficulties, with its popularity integrated
 * out by Laplace's method. The prior of that is normal. */
enum { PROFILE_NODES = 32 };

typedef struct {
  float level[PROFILE_NODES], prior_mean[PROFILE_NODES], prior_precision;
  float centre[PROFILE_NODES], sd[PROFILE_NODES], log_likelihood[PROFILE_NODES];
} rate_profile;

/* Every cell of a small judge, a user at a time and `stride` apart. */
enum { BY_REACH, BY_ACCURACY, BY_ACTIVITY, USER_SLOPES = 4 };

typedef struct {
  size_t users, stride;
  const float *exposure; /* 0 where a cell is not open */
  const float *state; /* 0 with no record, 1 for a failure and 2 for a solve */
  rate_row shared;    /* its levels and weight are not read */
  const float *reach, *accuracy, *activity;
  rate_run problems;
  float *by_user, *by_difficulty,
      *by_popularity; /* the last two are added to */
} cell_grid;

#endif
