#ifndef HMCFIT_SAMPLER_EFFORT_H
#define HMCFIT_SAMPLER_EFFORT_H

#include "model.h"
#include "sampler/autocorrelation.h"

/* The one rule for how many sweeps go into a kept draw. It depends on the draws
 * and on the size of the model, never on a clock, so a seed decides it. */

/* The bound on work: the most sweeps that a draw may take unasked. */
size_t most_sweeps(const model *target);

/* `seen` has each coordinate's record over iterations of `sweeps` sweeps. */
size_t choose_sweeps(const model *target, const autocorrelation *seen,
                     size_t sweeps);

#endif
