#ifndef HMCFIT_REGRESSION_WIDE_H
#define HMCFIT_REGRESSION_WIDE_H

#include "regression/state.h"

/* For more columns than rows, work is done on the covariance of y over sigma^2,
 * M = I + x V x', where V has the betas' prior variances over sigma^2. */
typedef struct wide_solver wide_solver;

wide_solver *wide_new(const regression *data);

/* Factors M for `relative`, the global scales over sigma. `same_lambda` says
 * that lambda is as it was at the last call. NULL if rounding spoilt it. */
const matrix *wide_factor(wide_solver *self, const sparse_state *state,
                          const double *relative, bool same_lambda);

/* Each of these starts from the last factor, and ends by drawing the betas. The
 * sweep first updates each lambda with every beta integrated out. */
void wide_draw(wide_solver *self, sparse_state *state, rng *random);
void wide_sweep(wide_solver *self, sparse_state *state, bool adapting,
                rng *random);

#endif
