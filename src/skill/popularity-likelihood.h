#ifndef HMCFIT_SKILL_POPULARITY_LIKELIHOOD_H
#define HMCFIT_SKILL_POPULARITY_LIKELIHOOD_H

#include "skill/kernels.h"
#include "skill/popularity-cells.h"

/* With F the link's distribution function, a user and a problem leave records
 * at the rate exp(activity + popularity) * exposure * F((reach - d) / s_try) +
 * stray, and the log has their cell if there is at least one. If the log has
 * failures, the cell is then a solve with odds F(z) / (q_shown F(-z)), where z
 * = (accuracy - d) / sigma.
 *
 * An untouched cell's log chance is minus its rate. That factors, so the other
 * side's weights are spread on a mesh of levels, and a row meets a few dozen
 * nodes in place of every member. See attempt_model for these functions. */
void *popularity_rows_new(const judge *data);
void popularity_begin(void *rows, int side, const double *x);
void popularity_select(void *rows, size_t member);
double popularity_likelihood(void *rows, const double *x, double *gradient);

/* Takes note that one member of the other side has moved. */
void popularity_refresh(void *rows, size_t member, const double *x);

/* The selected member's sums of rates, at a weight of 1 and this level. */
typedef struct {
  double untouched, recorded;
} row_rates;

row_rates popularity_rates(void *rows, double level, const double *x);

/* The ranges in which single precision holds. Two such weights still multiply.
 */
enum { MAX_LOG_WEIGHT = 25 };

static inline bool member_fits(double level, double log_weight) {
  return fabs(level) < MAX_LEVEL && fabs(log_weight) < MAX_LOG_WEIGHT;
}

static inline bool scales_fit(double log_s_try, double log_stray) {
  return fabs(log_s_try) < MAX_LOG_SIGMA && fabs(log_stray) < MAX_LOG_WEIGHT;
}

static inline bool outcomes_fit(double log_sigma, float shown) {
  return fabs(log_sigma) < MAX_LOG_SIGMA && shown > 1e-12 && shown < 1e4;
}

/* These add the slopes by the scalars, and the first adds the strays, which the
 * kernels leave out. */
static inline double finish_tries(const popularity_model *own, rate_sum sum,
                                  size_t scale_at, float stray,
                                  double untouched, double *gradient) {
  add_slope(gradient, scale_at, -sum.by_log_inverse_sigma);
  gradient[own->stray] += (sum.by_r - untouched) * stray;
  return sum.value - untouched * stray;
}

static inline double finish_outcomes(const popularity_model *own, rate_sum sum,
                                     size_t sigma_at, double *gradient) {
  add_slope(gradient, sigma_at, -sum.by_log_inverse_sigma);
  if (own->spec.failures == SOME_FAILURES) gradient[own->shown] += sum.by_r;
  return sum.value;
}

#endif
