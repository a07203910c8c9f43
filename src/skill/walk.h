#ifndef HMCFIT_SKILL_WALK_H
#define HMCFIT_SKILL_WALK_H

#include "skill/attempts.h"

/* Skill over time. A row of the judge is then one user in one period, a user's
 * rows are in order, and each of their skills is a random step from the one
 * before. */

void declare_walk(judge *self);

/* The prior of the step into row `n`, which is not a user's first. */
double step_prior(const prior_point *at, size_t n);

/* The row after the last of the user whose first row this is. */
size_t end_of_user(const judge_spec *spec, size_t first);

/* Adds `change` to every level of rows `first` to `end - 1`. */
void shift_rows(const judge *data, size_t first, size_t end, double change,
                double *x);

/* Maps that scale the walk's sd and every step with it. The second carries each
 * row's other levels too, and so changes the likelihood. */
double spread_steps(const judge *data, double log_factor, double *x);
double spread_rows(const judge *data, double log_factor, double *x);

#endif
