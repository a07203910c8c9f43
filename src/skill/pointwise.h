#ifndef HMCFIT_SKILL_POINTWISE_H
#define HMCFIT_SKILL_POINTWISE_H

#include "posterior/draws.h"
#include "skill/judge.h"

/* Writes each user's log likelihood, with a row a draw. */
void user_log_likelihoods(const judge *data, const draws_view *draws,
                          size_t threads, double *out);

#endif
