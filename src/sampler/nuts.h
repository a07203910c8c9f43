#ifndef HMCFIT_SAMPLER_NUTS_H
#define HMCFIT_SAMPLER_NUTS_H

#include "model.h"
#include "sampler/adapt.h"
#include "sampler/settings.h"

/* The multinomial no-U-turn sampler, with a diagonal metric. */
typedef struct nuts nuts;

nuts *nuts_new(const model *target, void *work,
               const sampler_settings *settings);

/* Moves `x`, fills `stats` and returns the new log density. */
double nuts_transition(nuts *self, rng *random, warmup_phase phase, double *x,
                       double *stats);

#endif
