#ifndef HMCFIT_SKILL_PRIOR_H
#define HMCFIT_SKILL_PRIOR_H

#include "skill/attempts.h"

/* Each density returns its log and adds its gradient. */

/* Fills `scale`, which is as long as `x`, and returns the point. */
prior_point prior_point_at(const judge *data, const double *x, double *scale,
                           double *gradient);

double normal_prior(const prior_point *at, size_t coordinate, double mean,
                    double sd);

/* The coordinate is the log of the half-normal value. */
double half_normal_prior(const prior_point *at, size_t coordinate, double sd);

/* The terms of members `first` to `end - 1` of one side. */
double members_prior(const prior_point *at, int side, size_t first, size_t end);

double whole_prior(const prior_point *at);

#endif
