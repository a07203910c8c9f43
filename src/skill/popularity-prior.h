#ifndef HMCFIT_SKILL_POPULARITY_PRIOR_H
#define HMCFIT_SKILL_POPULARITY_PRIOR_H

#include "skill/attempts.h"
#include "skill/popularity-cells.h"

/*   form       ~ normal(pf, form_sd s_pf)
 *   activity   ~ normal(mu_a + slope_a (form - mu_pf), s_a)
 *   reach      = form - practice s_try (activity - mu_a)
 *   accuracy   ~ normal(pf, form_sd s_pf)
 *   popularity ~ normal(slope d + mu_unrated if it has no label, s_b)
 * Reach stands for form as a coordinate, with a Jacobian of 1. */
double popularity_members_prior(const prior_point *at, int side, size_t first,
                                size_t end);
double popularity_hyperprior(const prior_point *at);

/* Each reach follows s_try along a curve, where its user's form stays still. So
 * a collective move takes forms in their place: see attempt_model. */
void reach_to_form(const void *data, double sign, double *x);
void gradient_by_form(const void *data, const double *x, double *gradient);

#endif
