#ifndef HMCFIT_REGRESSION_LOCAL_H
#define HMCFIT_REGRESSION_LOCAL_H

#include "regression/state.h"

/* Cheap sweeps over the local scales. Both need the residual to be current, and
 * keep it so. */

/* Each lambda and its beta in turn, given the other betas. */
void sweep_singly(sparse_state *state, rng *random);

/* The largest few lambdas in turn, with all of their betas integrated out, so
 * that correlated columns can trade places. */
typedef struct leader_block leader_block;

leader_block *leaders_new(const regression *data);
void sweep_leaders(leader_block *self, sparse_state *state, rng *random);

#endif
