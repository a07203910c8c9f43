#ifndef HMCFIT_REGRESSION_GLM_SMALL_H
#define HMCFIT_REGRESSION_GLM_SMALL_H

#include "regression/glm-state.h"

/* With far more columns than rows, many tiny effects look just like noise, and
 * sigma's posterior should say so. Here every beta of a Gaussian regression
 * gains a small normal part, with sd omega, as in Zhou, Carbonetto and
 * Stephens's sparse linear mixed model. Those parts are integrated out. R has
 * turned the rows so that they stay independent, with variances total^2 (1 +
 * odds spread[i]) / (1 + odds), where `total` and `odds` are the two
 * dispersions, and the spreads are the eigenvalues of x diag(small_sd^2) x'. */

/* Adds a draw of the small parts to the betas, made from standard normal
 * `noise` for each column and row, and turns the dispersions into sigma and
 * omega. */
void add_small_effects(glm_state *state, const double *noise);

/* Turns those two back. */
void join_small_effects(glm_state *state);

#endif
