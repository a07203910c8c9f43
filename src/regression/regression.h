#ifndef HMCFIT_REGRESSION_REGRESSION_H
#define HMCFIT_REGRESSION_REGRESSION_H

#include "model.h"
#include "regression/spec.h"

model regression_model(const sparse_spec *spec);

#endif
