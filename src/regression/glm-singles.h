#ifndef HMCFIT_REGRESSION_GLM_SINGLES_H
#define HMCFIT_REGRESSION_GLM_SINGLES_H

#include "regression/glm-curvature.h"

/* Updates each lambda together with its beta, given the other betas, and then
 * any share of lambdas above zero. */
void glm_sweep_singly(glm_state *state, const glm_curvature *curvature,
                      rng *random);

#endif
