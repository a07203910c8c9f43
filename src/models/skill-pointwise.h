#ifndef HMCFIT_MODELS_SKILL_POINTWISE_H
#define HMCFIT_MODELS_SKILL_POINTWISE_H

#include "models/skill-likelihood.h"

/* Between coordinates and outputs, which are the coordinates in order with
 * fixed difficulties put back. Outputs are read from `stride` apart. */
void skill_outputs(const judge *data, const double *x, double *outputs);
void skill_coordinates(const judge *data, const double *outputs, size_t stride,
                       double *x);

/* Each user's log likelihood, written `stride` apart. */
void user_log_likelihoods(row_reader *rows, const double *x, double *scratch,
                          double *out, size_t stride);

#endif
