#ifndef HMCFIT_SAMPLER_BLOCKS_H
#define HMCFIT_SAMPLER_BLOCKS_H

#include "model.h"
#include "runtime/team.h"
#include "sampler/adapt.h"
#include "sampler/autocorrelation.h"
#include "sampler/settings.h"

/* HMC by blocks: each block takes a short trajectory given all the others,
 * with its own covariance, step, length and accept decision. */
typedef struct block_sampler block_sampler;

/* `members` counts the team's leader. */
block_sampler *blocks_new(const model *target, void *work,
                          const sampler_settings *settings, team *helpers,
                          size_t members);

/* Moves `x`, fills `stats` and returns the new log density, or NaN if the
 * sweep did not give it. */
double blocks_transition(block_sampler *self, rng *random, warmup_phase phase,
                         double *x, double *stats);

/* Gives extra moves to the few blocks that `seen` shows to be slow. */
void blocks_grant_moves(block_sampler *self, const double *x,
                        const autocorrelation *seen);

/* The largest share of any one block's trajectories that diverged, or of the
 * collective's finest. */
double blocks_worst_divergence(const block_sampler *self);

#endif
