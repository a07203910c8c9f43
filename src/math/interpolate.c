#include "math/interpolate.h"

#include <float.h>
#include <math.h>

/* Builds the sum over nodes of value * product of the other distances one node
 * at a time, with its derivative alongside. */
double interpolate(const double *values, double position, double *slope) {
  const size_t first = first_node(position);
  const double offset = position - (double)first;
  double sum = 0, sum_slope = 0, product = 1, product_slope = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < STENCIL; i++) {
    const double distance = offset - (double)i;
    const double term = values[first + i] * NODE_FACTOR[i];
    sum_slope = sum_slope * distance + (sum + term * product_slope);
    sum = sum * distance + term * product;
    product_slope = product_slope * distance + product;
    product *= distance;
  }
  *slope = sum_slope;
  return sum;
}

/* Nodes are whole multiples of a spacing with few bits, so single precision
 * holds them exactly and they do not move with the ends of the range. */
bool lay_nodes(even_nodes *self, const float *points, size_t count,
               double spacing, size_t capacity, float *places) {
  if (!(spacing < FLT_MAX / (double)capacity)) return false;
  int exponent;
  const double fraction = frexp(spacing, &exponent);
  self->spacing = ldexp(floor(fraction * 256), exponent - 8);
  float lowest = INFINITY, highest = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(points[i])) return false;
    lowest = points[i] < lowest ? points[i] : lowest;
    highest = points[i] > highest ? points[i] : highest;
  }
  const double first = floor(lowest / self->spacing) - STENCIL / 2.0;
  const double last = ceil(highest / self->spacing) + STENCIL / 2.0;
  if (!(last - first < (double)capacity && fabs(first) < 1e4)) return false;
  self->count = (size_t)(last - first) + 1;
  self->first = first * self->spacing;
  for (size_t i = 0; i < self->count; i++)
    places[i] = (float)((first + (double)i) * self->spacing);
  return true;
}
