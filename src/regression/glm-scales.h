#ifndef HMCFIT_REGRESSION_GLM_SCALES_H
#define HMCFIT_REGRESSION_GLM_SCALES_H

#include "regression/glm-curvature.h"

/* Slice updates of tau, the slab and the dispersions. */
typedef struct glm_scales glm_scales;

glm_scales *glm_scales_new(const glm_spec *spec);
void glm_update_scales(glm_scales *self, glm_state *state,
                       const glm_curvature *curvature, rng *random);

#endif
