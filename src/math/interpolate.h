#ifndef HMCFIT_MATH_INTERPOLATE_H
#define HMCFIT_MATH_INTERPOLATE_H

#include <stdbool.h>
#include <stddef.h>

/* Lagrange interpolation on the nodes 0, 1, 2, ..., from the nearest few. */
enum { STENCIL = 8 };

static inline bool stencil_fits(double position, size_t nodes) {
  return position >= STENCIL / 2.0 - 1 &&
         position + STENCIL / 2.0 < (double)nodes;
}

/* The value at `position`, and its derivative in `slope`. */
double interpolate(const double *values, double position, double *slope);

/* The transpose: adds to each node its weight in the value at `position`. */
void spread_point(double *weights, double position);

#endif
