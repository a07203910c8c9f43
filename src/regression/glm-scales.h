#ifndef HMCFIT_REGRESSION_GLM_SCALES_H
#define HMCFIT_REGRESSION_GLM_SCALES_H

#include "regression/glm-state.h"

/* Slice steps in the size of all coefficients, any slab, and the dispersions.
 */
void glm_update_scales(glm_state *state, bool adapting, rng *random);

#endif
