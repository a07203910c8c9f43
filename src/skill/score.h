#ifndef HMCFIT_SKILL_SCORE_H
#define HMCFIT_SKILL_SCORE_H

#include "posterior/draws.h"
#include "skill/judge.h"

/* Scores a judge's users against draws of everything else, which they do not
 * change. The users' own values in `frozen` are not read. Each draw gives
 * `points` evenly spread points from each user's posterior. `out` has a row a
 * point and a column a user, for each of the users' parameters in turn. */
void score_users(const judge *data, const draws_view *frozen, size_t points,
                 size_t threads, double *out);

#endif
