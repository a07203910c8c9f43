#ifndef HMCFIT_SKILL_CHANCES_H
#define HMCFIT_SKILL_CHANCES_H

#include <stdbool.h>
#include <stddef.h>

/* The chance that users solve problems, draw by draw. Pairs of a user and a
 * problem come in groups, and each group's chances are added up. */

/* Draws by members. A single column serves every member. */
typedef struct {
  const float *values;
  size_t draws, columns;
} draw_table;

/* Without `reach`, the chance of success is multiplied by any `user_weight`.
 * With it, the two weights are those of the rate of records. */
typedef struct {
  draw_table skill, difficulty, inverse_sigma, user_weight;
  draw_table reach, problem_weight, inverse_s_try, stray, r;
  const double *user_mix, *problem_mix;
  size_t interests;
  const int *user, *problem, *group_start;
  size_t pairs, groups, seed;
  bool logit;
  bool averages;  /* over the draws */
  bool simulates; /* solves, in place of their chances */
} chance_query;

/* `out` has a column a group. */
void solve_chances(const chance_query *query, size_t threads, double *out);

#endif
