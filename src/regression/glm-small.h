#ifndef HMCFIT_REGRESSION_GLM_SMALL_H
#define HMCFIT_REGRESSION_GLM_SMALL_H

#include "regression/glm-state.h"

/* With far more columns than rows, many tiny effects look just like noise, and
 * sigma's posterior should say so. Here every beta of a Gaussian regression
 * gains a small normal part, with sd omega, as in Zhou, Carbonetto and
 * Stephens's sparse linear mixed model. Those parts are integrated out. R has
 * turned the rows so that they stay independent, and each row's `spread` is an
 * eigenvalue of x diag(small_sd^2) x'.
 *
 * Small effects of one sign add up along a factor that their columns share, far
 * more than independent ones could, and would pass for a large omega and so a
 * small sigma. So the first rows, those of such factors, gain a part of their
 * own, with sd psi. The three dispersions are `total`, `odds` and
 * `factor_odds`, and row i's variance is total^2 times
 *
 *   (1 + odds spread[i]) / (1 + odds) + factor_odds factor_spread[i].
 *
 * The rows show each factor's direction only roughly, so the betas also gain
 * `unseen_sd` times psi in every direction that the rows do not span. */

/* Adds a draw of the small parts to the betas, made from standard normal
 * `noise` for each column, row and factor, and turns the dispersions into
 * sigma, omega and psi. It spoils the score. */
void add_small_effects(glm_state *state, const double *noise);

/* Turns those back. */
void join_small_effects(glm_state *state);

#endif
