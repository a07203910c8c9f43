#include "math/interpolate.h"

/* One over the product of a node's distances from the others. */
static const double NODE_FACTOR[STENCIL] = {-1.0 / 5040, 1.0 / 720,  -1.0 / 240,
                                            1.0 / 144,   -1.0 / 144, 1.0 / 240,
                                            -1.0 / 720,  1.0 / 5040};

static size_t first_node(double position) {
  return (size_t)(ptrdiff_t)position - (STENCIL / 2 - 1);
}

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

void spread_point(double *weights, double position) {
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
    weights[first + i] += before[i] * product;
    product *= offset - (double)i;
  }
}
