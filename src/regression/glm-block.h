#ifndef HMCFIT_REGRESSION_GLM_BLOCK_H
#define HMCFIT_REGRESSION_GLM_BLOCK_H

#include "regression/glm-curvature.h"

/* An HMC update of the flat coefficients and of the betas with the largest
 * lambdas, all together, so that correlated columns move freely. Which they are
 * depends on the lambdas alone, which the update keeps. */
typedef struct glm_block glm_block;

glm_block *glm_block_new(const glm_spec *spec);
void glm_block_update(glm_block *self, glm_state *state,
                      const glm_curvature *curvature, bool adapting,
                      rng *random);

#endif
