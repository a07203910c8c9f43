#ifndef HMCFIT_MATH_RNG_H
#define HMCFIT_MATH_RNG_H

#include <math.h>
#include <stdint.h>

/* Blackman and Vigna's xoshiro256++. */
typedef struct {
  uint64_t state[4];
} rng;

/* Streams of one seed are independent. */
rng rng_new(uint64_t seed, uint64_t stream);

static inline uint64_t rotate_left(uint64_t bits, unsigned by) {
  return (bits << by) | (bits >> (64U - by));
}

static inline uint64_t rng_bits(rng *self) {
  uint64_t *s = self->state;
  const uint64_t result = rotate_left(s[0] + s[3], 23) + s[0];
  const uint64_t shifted = s[1] << 17U;
  s[2] ^= s[0];
  s[3] ^= s[1];
  s[1] ^= s[2];
  s[0] ^= s[3];
  s[2] ^= shifted;
  s[3] = rotate_left(s[3], 45);
  return result;
}

/* Strictly between 0 and 1, so that its log is finite. */
static inline double rng_uniform(rng *self) {
  return ((double)(int64_t)(rng_bits(self) >> 12U) + 0.5) * 0x1p-52;
}

/* Marsaglia and Tsang's ziggurat. rng_prepare() fills its table, once. */
enum { ZIGGURAT_LAYERS = 256 };
extern double ziggurat_edge[ZIGGURAT_LAYERS + 1];
void rng_prepare(void);
double rng_normal_rarely(rng *self, unsigned layer, double x);

static inline double rng_normal(rng *self) {
  const uint64_t bits = rng_bits(self);
  const unsigned layer = bits % ZIGGURAT_LAYERS;
  const double x =
      ((double)(int64_t)(bits >> 11U) * 0x1p-52 - 1) * ziggurat_edge[layer];
  return fabs(x) < ziggurat_edge[layer + 1] ? x
                                            : rng_normal_rarely(self, layer, x);
}

double rng_exponential(rng *self);

#endif
