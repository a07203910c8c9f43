#ifndef HMCFIT_SKILL_SKIP_PROPOSAL_H
#define HMCFIT_SKILL_SKIP_PROPOSAL_H

#include "skill/skip-likelihood.h"

/* With no band, a user who solved little may be weak and diligent or strong and
 * idle. That ridge bends too sharply for trajectories, so this proposes a new
 * skill, with the chance of skipping carried along the ridge. It is the
 * `propose` of a block_group, for the selected user. */
double propose_along_ridge(void *work, rng *random, double *x);

#endif
