#include "math/slice.h"

enum { MAX_SHRINKS = 64 };

double slice_sample(line_density density, void *context, double x,
                    double *value, double width, rng *random) {
  const double level = *value - rng_exponential(random);
  double lower = x - width * rng_uniform(random);
  double upper = lower + width;
  for (int shrink = 0; shrink < MAX_SHRINKS; shrink++) {
    const double proposal = lower + (upper - lower) * rng_uniform(random);
    *value = density(context, proposal);
    if (*value > level) return proposal;
    *(proposal < x ? &lower : &upper) = proposal;
  }
  *value = density(context, x);
  return x;
}
