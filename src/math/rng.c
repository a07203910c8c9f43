#include "math/rng.h"

static const double TAIL_START = 3.65415288536101;

double ziggurat_edge[ZIGGURAT_LAYERS + 1];

static uint64_t splitmix(uint64_t *counter) {
  uint64_t z = (*counter += 0x9e3779b97f4a7c15U);
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

rng rng_new(uint64_t seed, uint64_t stream) {
  uint64_t counter = splitmix(&seed) + stream;
  counter = splitmix(&counter);
  rng self;
  for (int i = 0; i < 4; i++) self.state[i] = splitmix(&counter);
  return self;
}

static double bell(double x) {
  return exp(-x * x / 2);
}

void rng_prepare(void) {
  const double area = 0.00492867323397466;
  ziggurat_edge[0] = area / bell(TAIL_START);
  ziggurat_edge[1] = TAIL_START;
  for (int i = 2; i < ZIGGURAT_LAYERS; i++) {
    const double below = ziggurat_edge[i - 1];
    ziggurat_edge[i] = sqrt(-2 * log(area / below + bell(below)));
  }
}

double rng_normal_rarely(rng *self, unsigned layer, double x) {
  if (layer == 0) {
    double beyond;
    do {
      beyond = rng_exponential(self) / TAIL_START;
    } while (2 * rng_exponential(self) < beyond * beyond);
    return copysign(TAIL_START + beyond, x);
  }
  const double floor = bell(ziggurat_edge[layer]),
               roof = bell(ziggurat_edge[layer + 1]);
  return floor + rng_uniform(self) * (roof - floor) < bell(x)
             ? x
             : rng_normal(self);
}

double rng_exponential(rng *self) {
  return -log(rng_uniform(self));
}
