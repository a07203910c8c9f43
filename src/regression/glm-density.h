#ifndef HMCFIT_REGRESSION_GLM_DENSITY_H
#define HMCFIT_REGRESSION_GLM_DENSITY_H

#include "regression/glm-state.h"

/* See model.h. `gradient` may be NULL in the first. */
double glm_log_density(glm_state *state, const double *x, double *gradient);
double glm_log_jacobian(glm_state *state, const double *x, double *gradient);
parameter_list glm_parameters(const glm_spec *spec);
void glm_constrain(glm_state *state, const double *x, double *outputs);
void glm_unconstrain(glm_state *state, const double *outputs, double *x);

#endif
