#ifndef HMCFIT_MODELS_SKILL_PRIOR_H
#define HMCFIT_MODELS_SKILL_PRIOR_H

#include "models/skill-judge.h"

/* Each returns a log density and adds its gradient. */

/* The terms of members `first` to `end - 1` of one side. */
double members_prior(const judge *data, int side, size_t first, size_t end,
                     const double *x, double *gradient);

double whole_prior(const judge *data, const double *x, double *gradient);

#endif
