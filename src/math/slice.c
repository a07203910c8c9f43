#include "math/slice.h"

enum { MAX_WIDTHS = 16, MAX_SHRINKS = 64 };

double slice_sample(line_density density, void *context, double x,
                    double *value, double width, rng *random) {
  const double level = *value - rng_exponential(random);
  double lower = x - width * rng_uniform(random);
  double upper = lower + width;
  int down = (int)(MAX_WIDTHS * rng_uniform(random));
  int up = MAX_WIDTHS - 1 - down;
  while (down-- > 0 && density(context, lower) > level) lower -= width;
  while (up-- > 0 && density(context, upper) > level) upper += width;
  for (int shrink = 0; shrink < MAX_SHRINKS; shrink++) {
    const double proposal = lower + (upper - lower) * rng_uniform(random);
    *value = density(context, proposal);
    if (*value > level) return proposal;
    *(proposal < x ? &lower : &upper) = proposal;
  }
  *value = density(context, x);
  return x;
}
