#ifndef HMCFIT_MATH_RNG_H
#define HMCFIT_MATH_RNG_H

#include <stdbool.h>
#include <stdint.h>

/* Blackman and Vigna's xoshiro256++. */
typedef struct {
  uint64_t state[4];
  double spare_normal;
  bool has_spare;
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

double rng_normal(rng *self);
double rng_exponential(rng *self);

#endif
