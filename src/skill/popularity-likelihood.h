#ifndef HMCFIT_SKILL_POPULARITY_LIKELIHOOD_H
#define HMCFIT_SKILL_POPULARITY_LIKELIHOOD_H

#include "skill/popularity-cells.h"
#include "skill/rates.h"

/* With F the link's distribution function, a user and a problem leave records
 * at the rate exp(activity + popularity) * exposure * F((reach - d) / s_try) +
 * stray, and the log has their cell if there is at least one. If the log has
 * failures, the cell is then a solve with odds F(z) / (shown F(-z)), where z
 * = (accuracy - d) / sigma.
 *
 * See attempt_model for these functions. */
void *popularity_rows_new(const judge *data);
void popularity_begin(void *rows, int side, const double *x);
void popularity_select(void *rows, size_t member);
double popularity_likelihood(void *rows, const double *x, double *gradient);

/* Takes note that one member of the other side has moved. */
void popularity_refresh(void *rows, size_t member, const double *x);

/* The sum of the selected user's untouched rates, at a weight of 1 and this
 * reach. */
double untouched_rate(void *rows, double reach);

/* Completes a profile of the selected problem. */
void popularity_profile(void *rows, const double *x, rate_profile *profile);

#endif
