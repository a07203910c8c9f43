#ifndef HMCFIT_SAMPLER_ADVI_H
#define HMCFIT_SAMPLER_ADVI_H

#include "model.h"

/* Mean-field ADVI: independent normals on the unconstrained scale. */
typedef struct advi advi;

advi *advi_new(const model *target, void *work);

void advi_fit(advi *self, rng *random, const double *start);

/* Returns the approximation's log density at the draw, up to a constant. */
double advi_draw(const advi *self, rng *random, double *x);

#endif
