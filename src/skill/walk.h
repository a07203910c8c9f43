#ifndef HMCFIT_SKILL_WALK_H
#define HMCFIT_SKILL_WALK_H

#include "skill/attempts.h"

/* Skill over time. A row of the judge is then one user in one period, a user's
 * rows are in order, and each of their skills is a random step from the one
 * before. */

void declare_walk(judge *self);

/* The prior of the step into row `n`, which is not a user's first. */
double step_prior(const prior_point *at, size_t n);

/* Maps that move a parameter of the walk and every skill with it. The last two
 * carry each row's other levels too, and so change the likelihood. */
double spread_steps(const judge *data, double log_factor, double *x);
double spread_rows(const judge *data, double log_factor, double *x);
double tilt_rows(const judge *data, double amount, double *x);

#endif
