#ifndef HMCFIT_REGRESSION_GLOBAL_H
#define HMCFIT_REGRESSION_GLOBAL_H

#include "regression/normal.h"
#include "regression/wide.h"

/* Updates tau, sigma and the slab with every beta integrated out. */
typedef struct global_updater global_updater;

/* It works with whichever of `tall` and `wide` is not NULL. */
global_updater *globals_new(const regression *data, const normal_block *tall,
                            wide_solver *wide);

/* If true, that solver is factored at the new scales, and the betas must be
 * drawn afresh. If false, nothing has changed. */
bool update_globals(global_updater *self, sparse_state *state, rng *random);

#endif
