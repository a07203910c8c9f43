#include "math/rng.h"

#include <math.h>

static uint64_t splitmix(uint64_t *counter) {
  uint64_t z = (*counter += 0x9e3779b97f4a7c15U);
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

rng rng_new(uint64_t seed, uint64_t stream) {
  uint64_t counter = splitmix(&seed) + stream;
  counter = splitmix(&counter);
  rng self = {.has_spare = false};
  for (int i = 0; i < 4; i++) self.state[i] = splitmix(&counter);
  return self;
}

/* Marsaglia's polar method, which yields two at a time. */
double rng_normal(rng *self) {
  if (self->has_spare) {
    self->has_spare = false;
    return self->spare_normal;
  }
  double u, v, radius;
  do {
    u = 2 * rng_uniform(self) - 1;
    v = 2 * rng_uniform(self) - 1;
    radius = u * u + v * v;
  } while (radius >= 1);
  const double factor = sqrt(-2 * log(radius) / radius);
  self->spare_normal = v * factor;
  self->has_spare = true;
  return u * factor;
}

double rng_exponential(rng *self) {
  return -log(rng_uniform(self));
}
