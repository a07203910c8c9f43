#ifndef HMCFIT_MATH_INTERPOLATE_H
#define HMCFIT_MATH_INTERPOLATE_H

#include <stdbool.h>
#include <stddef.h>

/* Lagrange interpolation on the nodes 0, 1, 2, ..., from the nearest few. */
enum { STENCIL = 8 };

/* One over the product of a node's distances from the others. */
static const double NODE_FACTOR[STENCIL] = {-1.0 / 5040, 1.0 / 720,  -1.0 / 240,
                                            1.0 / 144,   -1.0 / 144, 1.0 / 240,
                                            -1.0 / 720,  1.0 / 5040};

static inline bool stencil_fits(double position, size_t nodes) {
  return position >= STENCIL / 2.0 - 1 &&
         position + STENCIL / 2.0 < (double)nodes;
}

static inline size_t first_node(double position) {
  return (size_t)(ptrdiff_t)position - (STENCIL / 2 - 1);
}

/* The value at `position`, and its derivative in `slope`. */
double interpolate(const double *values, double position, double *slope);

/* Writes each of the nearest nodes' weights in the value at `position`, and
 * returns the first of those nodes. */
static inline size_t stencil_weights(double position, double *weights) {
  const size_t first = first_node(position);
  const double offset = position - (double)first;
  double before[STENCIL], product = 1;
#pragma GCC unroll 8
  for (size_t i = 0; i < STENCIL; i++) {
    before[i] = product * NODE_FACTOR[i];
    product *= offset - (double)i;
  }
  product = 1;
#pragma GCC unroll 8
  for (size_t back = 0; back < STENCIL; back++) {
    const size_t i = STENCIL - 1 - back;
    weights[i] = before[i] * product;
    product *= offset - (double)i;
  }
  return first;
}

/* Evenly spaced nodes, for interpolating on the real line. */
typedef struct {
  size_t count;
  double first, spacing;
} even_nodes;

/* Covers the range of `points`, a little closer than `spacing` apart, and
 * writes each node to `places`. False if that takes over `capacity`. */
bool lay_nodes(even_nodes *self, const float *points, size_t count,
               double spacing, size_t capacity, float *places);

static inline double node_position(const even_nodes *self, float point) {
  return (point - self->first) / self->spacing;
}

#endif
