#ifndef HMCFIT_REGRESSION_TRANSFORM_H
#define HMCFIT_REGRESSION_TRANSFORM_H

#include "model.h"
#include "regression/state.h"

/* Between coordinates and parameters; see model.h. Each spoils `state`. */
parameter_list regression_parameters(const regression *data);
void regression_constrain(sparse_state *state, const double *x,
                          double *outputs);
void regression_unconstrain(sparse_state *state, const double *outputs,
                            double *x);
double regression_log_jacobian(sparse_state *state, const double *x,
                               double *gradient);

#endif
