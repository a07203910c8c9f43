#ifndef HMCFIT_MODELS_SKILL_H
#define HMCFIT_MODELS_SKILL_H

#include <stdint.h>

#include "model.h"

#define ABSENT SIZE_MAX

/* Users and problems are the two sides of a judge. Each side is sorted so that
 * what an untouched cell means changes at three places along a row: it was
 * skipped before the first bound, failed between the second and the third, and
 * either everywhere else. */
enum { USERS, PROBLEMS, SIDES };
enum { ROW_BOUNDS = 3 };

typedef enum { CELL_FAILED, CELL_SOLVED, CELL_UNAVAILABLE, STATES } cell_state;

/* What takes a parameter to its coordinate. */
typedef enum {
  TRANSFORM_NONE,
  TRANSFORM_SHIFT,
  TRANSFORM_LOG,
  TRANSFORM_LOGIT,
  TRANSFORMS
} coordinate_transform;

enum { POPULATIONS = 4 };

typedef struct {
  size_t count;
  const int *position; /* of each member in the sorted order */
  const int *bounds;   /* ROW_BOUNDS a member, among the other side */
  const int *of_cell;  /* the member to which each recorded cell belongs */
  size_t odds_at, log_sigma_at; /* the first coordinates, or ABSENT */
} skill_side_spec;

/* Labels are scaled, and have had their mean, `origin`, taken off. The first
 * coordinates are the levels: skills, then difficulties that are not fixed. */
typedef struct {
  skill_side_spec sides[SIDES];
  size_t cells;
  const int *state;
  const double *label, *label_sd;
  const int *unrated;
  size_t unrated_count;
  double origin;
  bool logit;
  double skill_df;
  double prior_skips; /* q_skip is beta(prior_skips, 1) */
  size_t dim;
  const double *start;
  const int *transform;
  /* A population has two coordinates: its location, then its log scale. */
  size_t skill_population, sigma_population, activity_population,
      popularity_population;
  size_t log_sigma_at; /* the one sigma, if problems have none of their own */
} skill_spec;

model skill_model(const skill_spec *spec);

#endif
