#ifndef HMCFIT_POSTERIOR_GRID_H
#define HMCFIT_POSTERIOR_GRID_H

#include "model.h"

/* Integrates the density of one block on a grid. */

typedef struct {
  double (*density)(void *work, const double *x, double *gradient);
  void *work;
  double *x, *gradient;
  size_t dim, coordinates[MAX_BLOCK_DIM];
} block_integrand;

/* Writes the block at the `count` quantiles (i + offset) / count of its first
 * coordinate's marginal, with the other coordinates at their conditional means.
 * Coordinate j of point i goes to points[i * MAX_BLOCK_DIM + j]. The search for
 * the mode starts at `x`, and leaves it there. */
void block_quantiles(const block_integrand *block, size_t count, double offset,
                     double *points);

#endif
