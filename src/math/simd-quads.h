#ifndef HMCFIT_MATH_SIMD_QUADS_H
#define HMCFIT_MATH_SIMD_QUADS_H

/* Gathering records of four floats into a vector for each field. That takes a
 * load a record, where gathering each field alone would take four. */

#include "math/simd.h"

#if VECTOR_BYTES > 16
#include <immintrin.h>
#endif

#if VECTOR_BYTES == 16
#define IN_EACH_QUAD(a, b, c, d) a, b, c, d
#elif VECTOR_BYTES == 32
#define IN_EACH_QUAD(a, b, c, d) a, b, c, d, 4 + (a), 4 + (b), 4 + (c), 4 + (d)
#else
#define IN_EACH_QUAD(a, b, c, d)                                               \
  a, b, c, d, 4 + (a), 4 + (b), 4 + (c), 4 + (d), 8 + (a), 8 + (b), 8 + (c),   \
      8 + (d), 12 + (a), 12 + (b), 12 + (c), 12 + (d)
#endif

/* Lanes of `y` are numbered from FLOATS. */
#ifdef __clang__
#define SHUFFLE(x, y, ...)                                                     \
  __builtin_shufflevector(x, y, IN_EACH_QUAD(__VA_ARGS__))
#else
#define SHUFFLE(x, y, ...)                                                     \
  __builtin_shuffle(x, y, (ints){IN_EACH_QUAD(__VA_ARGS__)})
#endif

INLINE four_floats load_quad(const float *records, size_t index) {
  four_floats x;
  memcpy(&x, records + 4 * index, sizeof x);
  return x;
}

/* Every fourth of the `listed` records. */
INLINE floats load_quads(const float *records, const uint32_t *listed) {
  const four_floats first = load_quad(records, listed[0]);
#if VECTOR_BYTES == 16
  return first;
#elif VECTOR_BYTES == 32
  return _mm256_insertf128_ps(_mm256_castps128_ps256(first),
                              load_quad(records, listed[4]), 1);
#else
  floats x = _mm512_castps128_ps512(first);
  x = _mm512_insertf32x4(x, load_quad(records, listed[4]), 1);
  x = _mm512_insertf32x4(x, load_quad(records, listed[8]), 2);
  return _mm512_insertf32x4(x, load_quad(records, listed[12]), 3);
#endif
}

typedef struct {
  floats field[4];
} quad_fields;

INLINE quad_fields gather_quads(const float *records, const uint32_t *listed) {
  const floats a = load_quads(records, listed),
               b = load_quads(records, listed + 1),
               c = load_quads(records, listed + 2),
               d = load_quads(records, listed + 3);
  const floats ab_low = SHUFFLE(a, b, 0, FLOATS, 1, FLOATS + 1),
               cd_low = SHUFFLE(c, d, 0, FLOATS, 1, FLOATS + 1),
               ab_high = SHUFFLE(a, b, 2, FLOATS + 2, 3, FLOATS + 3),
               cd_high = SHUFFLE(c, d, 2, FLOATS + 2, 3, FLOATS + 3);
  return (quad_fields){
      {SHUFFLE(ab_low, cd_low, 0, 1, FLOATS, FLOATS + 1),
       SHUFFLE(ab_low, cd_low, 2, 3, FLOATS + 2, FLOATS + 3),
       SHUFFLE(ab_high, cd_high, 0, 1, FLOATS, FLOATS + 1),
       SHUFFLE(ab_high, cd_high, 2, 3, FLOATS + 2, FLOATS + 3)}};
}

#endif
