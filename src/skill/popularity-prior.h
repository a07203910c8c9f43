#ifndef HMCFIT_SKILL_POPULARITY_PRIOR_H
#define HMCFIT_SKILL_POPULARITY_PRIOR_H

#include "skill/attempts.h"
#include "skill/popularity-cells.h"

/*   activity   ~ normal(mu_a + slope_a (pf - mu_pf), s_a)
 *   reach      ~ normal(pf - practice s_try (activity - mu_a), reach_sd s_pf)
 *   popularity ~ normal(slope label, s_b), with d for an unrated problem's
 * label
 */
double popularity_members_prior(const prior_point *at, int side, size_t first,
                                size_t end);
double popularity_hyperprior(const prior_point *at);

/* What a problem's popularity is regressed on. */
static inline double seen_difficulty(const judge *data, size_t problem,
                                     const double *x) {
  return data->spec.rated[problem] ? data->spec.label[problem]
                                   : difficulty_of(data, problem, x);
}

#endif
