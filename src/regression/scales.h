#ifndef HMCFIT_REGRESSION_SCALES_H
#define HMCFIT_REGRESSION_SCALES_H

#include "math/rng.h"
#include "regression/state.h"

/* Given tau / sigma and c / sigma, y is normal with covariance sigma^2 M, and
 * the misfit y' M^-1 y over sigma^2 is nearly a free chi-square. The logs of
 * those three, `at`, are better coordinates than the scales: sigma follows the
 * other two as they move, and moving the last needs no new factor. */
void locate_scales(const double *scale, double misfit, double *at);

/* The log density, less the determinant of M. Sets `scale` to the point. */
double scales_density(const regression *data, const double *at, double misfit,
                      double *scale);

/* Scales all three together, to the far side of their mode. Alternating this
 * with updates of lambda travels faster than independent draws would. */
void reflect_globals(sparse_state *state, double misfit, rng *random);

#endif
