#ifndef HMCFIT_SKILL_POPULARITY_PROFILE_H
#define HMCFIT_SKILL_POPULARITY_PROFILE_H

#include "skill/density.h"
#include "skill/rates.h"

/* Roughly, one unrated problem's posterior given everything else. Its
 * difficulty's log density is linear between nodes, and its popularity is then
 * normal. */
typedef struct {
  double first, spacing;
  rate_profile nodes;
  double log_density[PROFILE_NODES], density[PROFILE_NODES];
  double below[PROFILE_NODES]; /* the mass below each */
} problem_profile;

/* For the selected problem. */
void find_profile(const skill_work *work, const double *x,
                  problem_profile *self);

/* A problem's place in a profile: its difficulty's quantile, its popularity's
 * z-score, and the log of the volume that those measure there. */
typedef struct {
  double quantile, z, log_volume;
} profile_place;

/* The volume is NaN for a difficulty beyond the nodes. */
profile_place place_in(const problem_profile *self, double difficulty,
                       double popularity);

/* The reverse, which returns the log volume. */
double take_place(const problem_profile *self, profile_place place,
                  double *difficulty, double *popularity);

#endif
