#ifndef HMCFIT_MODELS_SKILL_LEAP_H
#define HMCFIT_MODELS_SKILL_LEAP_H

#include "models/skill-likelihood.h"

/* With no band, a user who solved little may be weak and diligent or strong and
 * idle. That ridge bends too sharply for trajectories, so this proposes a new
 * skill, with the chance of skipping carried along the ridge. It is the
 * `propose` of a block_group, for the selected user. */
double leap_along_ridge(row_reader *rows, rng *random, double *x);

#endif
