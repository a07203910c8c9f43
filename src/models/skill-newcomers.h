#ifndef HMCFIT_MODELS_SKILL_NEWCOMERS_H
#define HMCFIT_MODELS_SKILL_NEWCOMERS_H

#include "model.h"

/* A skill model in which only the users are sampled. Every other coordinate
 * steps through `count` draws of an earlier fit, given as that model's outputs.
 * The outputs are each user's skill, and then each one's chance of skipping. */
model newcomers_model(const model *skill, const double *frozen, size_t count);

#endif
