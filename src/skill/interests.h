#ifndef HMCFIT_SKILL_INTERESTS_H
#define HMCFIT_SKILL_INTERESTS_H

#include <stddef.h>

#include "skill/judge.h"

/* Who meets which problems, apart from how hard they are: eras, courses,
 * topics. Each user and each problem is a mix of a few interests, and a cell is
 *   sum over k of user[k] * problem[k] / share[k]
 * times as likely as their totals alone would make it. Problems come in bands
 * of like difficulty, and every band is held to the same overall mix. So
 * whatever a user's interests, they say nothing of how hard the user's problems
 * are. */
typedef struct {
  size_t count[SIDES], cells, interests, bands;
  const int *member[SIDES], *band;
} interest_spec;

/* Fits by EM from a fixed start. A member's interests lie together in `mix`,
 * and the problems' are divided by the shares. Returns the mean log gain on a
 * tenth of the cells, measured before they were used. For the main thread. */
double find_interests(const interest_spec *spec, double *const *mix);

/* The users' mixes alone, given the problems'. */
void match_interests(const interest_spec *spec, const double *problems,
                     const double *share, double *users);

#endif
