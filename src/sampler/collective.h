#ifndef HMCFIT_SAMPLER_COLLECTIVE_H
#define HMCFIT_SAMPLER_COLLECTIVE_H

#include "model.h"
#include "sampler/adapt.h"

/* Blocks that move one at a time drift only slowly in the directions where all
 * must move at once. This is HMC along those: in the cohorts' moments and the
 * scalars, with their whole curvature as the metric. */
typedef struct collective collective;

/* Returns the log density, and overwrites `gradient`. */
typedef double (*whole_density)(void *context, const double *x,
                                double *gradient);

collective *collective_new(const model *target, double adapt_delta,
                           whole_density density, void *context);

typedef struct {
  double log_density; /* where the move leaves `x` */
  bool diverged, was_fine;
} collective_result;

collective_result collective_move(collective *self, rng *random,
                                  warmup_phase phase, double *x);

#endif
