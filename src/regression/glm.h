#ifndef HMCFIT_REGRESSION_GLM_H
#define HMCFIT_REGRESSION_GLM_H

#include "regression/glm-state.h"

model glm_model(const glm_spec *spec);

#endif
