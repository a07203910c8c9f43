#ifndef HMCFIT_MATH_SIMD_H
#define HMCFIT_MATH_SIMD_H

/* Arithmetic on the compiler's vector types, for the path that the including
 * file names in PATH and PATH_BYTES. */

#include <stdint.h>
#include <string.h>

#include "runtime/dispatch.h"

#if defined(HAVE_WIDE_PATHS) && PATH_BYTES == 64
#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,avx512dq,avx2,fma")))
#elif defined(HAVE_WIDE_PATHS) && PATH_BYTES == 32
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,fma")))
#else
#define VECTOR_BYTES 16
#define TARGET
#endif

#define JOIN(name, path) name##_##path
#define JOIN_EXPANDED(name, path) JOIN(name, path)
#define ON_THIS_PATH(name) JOIN_EXPANDED(name, PATH)

/* GCC 8, which R 4.1 has on Windows, lacks the builtin. */
#if defined(__clang__) || __GNUC__ > 8
#define CONVERT_LANES __builtin_convertvector
#else
#define CONVERT_LANES(x, type)                                                 \
  __extension__({                                                              \
    type to;                                                                   \
    for (unsigned i = 0; i < sizeof to / sizeof to[0]; i++)                    \
      to[i] = (__typeof__(to[0]))(x)[i];                                       \
    to;                                                                        \
  })
#endif

#define KERNEL static TARGET
#define INLINE static inline TARGET __attribute__((always_inline))

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t bits __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));

enum { FLOATS = VECTOR_BYTES / 4, DOUBLES = VECTOR_BYTES / 8 };

INLINE floats load_floats(const float *from) {
  floats x;
  memcpy(&x, from, sizeof x);
  return x;
}

INLINE doubles load_doubles(const double *from) {
  doubles x;
  memcpy(&x, from, sizeof x);
  return x;
}

INLINE void store_doubles(double *to, doubles x) {
  memcpy(to, &x, sizeof x);
}

INLINE void store_floats(float *to, floats x) {
  memcpy(to, &x, sizeof x);
}

INLINE doubles load_widened(const float *from) {
  typedef float half __attribute__((vector_size(VECTOR_BYTES / 2)));
  half x;
  memcpy(&x, from, sizeof x);
  return CONVERT_LANES(x, doubles);
}

INLINE floats load_narrowed(const double *from) {
  typedef double wide __attribute__((vector_size(2 * VECTOR_BYTES)));
  wide x;
  memcpy(&x, from, sizeof x);
  return CONVERT_LANES(x, floats);
}

INLINE floats splat(float x) {
  return x - (floats){0};
}

/* Masks have every bit set in the lanes that they choose. */
INLINE ints negative_lanes(floats x) {
  return (ints)x >> 31;
}

/* Of the vector that starts `at`, for places below 2^31. */
INLINE ints lanes_before(size_t end, size_t at) {
  static const int32_t lane[16] = {0, 1, 2,  3,  4,  5,  6,  7,
                                   8, 9, 10, 11, 12, 13, 14, 15};
  ints index;
  memcpy(&index, lane, sizeof index);
  return (index - ((int32_t)end - (int32_t)at)) >> 31;
}

INLINE ints first_lanes(size_t count) {
  return lanes_before(count, 0);
}

INLINE floats choose(ints mask, floats yes, floats no) {
  return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

INLINE floats keep(ints mask, floats x) {
  return (floats)(mask & (ints)x);
}

INLINE floats absolute(floats x) {
  return (floats)((ints)x & INT32_MAX);
}

/* C's vector types have no maximum, and the kernels wait on this one. */
INLINE floats at_least(floats x, float floor) {
#if VECTOR_BYTES > 16
  __asm__("vmaxps %1, %2, %0" : "=v"(x) : "v"(x), "v"(splat(floor)));
  return x;
#else
  return choose(negative_lanes(x - floor), splat(floor), x);
#endif
}

#define LOG2_E 1.44269504F

/* A whole number, which the low bits hold, plus at most a half either way. */
typedef struct {
  bits whole;
  floats fraction;
} split_float;

INLINE split_float split(floats x) {
  const float rounder = 0x1.8p23F;
  const floats rounded = x + rounder;
  return (split_float){(bits)rounded, x - (rounded - rounder)};
}

INLINE floats times_whole_power(floats x, split_float power) {
  return (floats)((bits)x + (power.whole << 23));
}

/* 2^x for x in [-126, 127]; data-raw/kernel-polynomials.R has the fits. */
INLINE floats power_of_two(floats x) {
  const split_float power = split(x);
  const floats f = power.fraction, f2 = f * f;
  const floats high = (0.240221196F + 0.0555071328F * f) +
                      (0.00967554668F + 0.00132764872F * f) * f2;
  return times_whole_power((1.00000007F + 0.693146967F * f) + high * f2, power);
}

/* e^x, with x held within `limit` of 0. */
INLINE floats held_exponential(floats x, float limit) {
  return power_of_two(-at_least(-at_least(x, -limit), -limit) * LOG2_E);
}

/* 1 - 2^x, which keeps its digits near 0. */
INLINE floats one_less_power_of_two(floats x) {
  const split_float power = split(x);
  const floats f = power.fraction, f2 = f * f,
               whole = times_whole_power(splat(1), power);
  const floats growth =
      (0.693147143F + 0.240223513F * f) +
      ((0.0555050022F + 0.00966625173F * f) + 0.00133335501F * f2) * f2;
  return (1.0F - whole) - whole * f * growth;
}

/* A positive x is mantissa(x) * 2^exponent(x), the mantissa in [1, 2). */
INLINE ints exponent(floats x) {
  return ((ints)x >> 23) - 127;
}

INLINE floats mantissa(floats x) {
  return (floats)(((ints)x & 0x007fffff) | 0x3f800000);
}

INLINE floats as_floats(ints x) {
  return CONVERT_LANES(x, floats);
}

/* By the series of atanh, about a mantissa in [sqrt(1/2), sqrt(2)). */
INLINE floats logarithm(floats x) {
  const ints power = ((ints)x - 0x3f3504f3) >> 23;
  const floats m = (floats)((bits)x - ((bits)power << 23));
  const floats s = (m - 1.0F) / (m + 1.0F);
  const floats s2 = s * s;
  floats p = s2 * (2.0F / 9) + 2.0F / 7;
  p = p * s2 + 2.0F / 5;
  p = p * s2 + 2.0F / 3;
  p = p * s2 + 2.0F;
  return as_floats(power) * 0.693147181F + p * s;
}

INLINE double sum_doubles(doubles x) {
  typedef double pair __attribute__((vector_size(16)));
  pair parts[DOUBLES / 2];
  memcpy(parts, &x, sizeof x);
#pragma GCC unroll 4
  for (int i = 1; i < DOUBLES / 2; i++) parts[0] += parts[i];
  return parts[0][0] + parts[0][1];
}

typedef float four_floats __attribute__((vector_size(16)));

INLINE four_floats fold(floats x) {
  four_floats parts[FLOATS / 4];
  memcpy(parts, &x, sizeof x);
#pragma GCC unroll 4
  for (int i = 1; i < FLOATS / 4; i++) parts[0] += parts[i];
  return parts[0];
}

/* The sum of each one's lanes. */
INLINE four_floats sum_four(floats a, floats b, floats c, floats d) {
  const four_floats e = fold(a), f = fold(b), g = fold(c), h = fold(d);
  const four_floats left = (four_floats){e[0], e[1], f[0], f[1]} +
                           (four_floats){e[2], e[3], f[2], f[3]},
                    right = (four_floats){g[0], g[1], h[0], h[1]} +
                            (four_floats){g[2], g[3], h[2], h[3]};
  return (four_floats){left[0], left[2], right[0], right[2]} +
         (four_floats){left[1], left[3], right[1], right[3]};
}

typedef struct {
  doubles first, second;
} widened_floats;

INLINE widened_floats widen_halves(floats x) {
  typedef double wide __attribute__((vector_size(2 * VECTOR_BYTES)));
  const wide whole = CONVERT_LANES(x, wide);
  widened_floats halves;
  memcpy(&halves, &whole, sizeof whole);
  return halves;
}

/* Folds the two halves of `x` together, in double precision. */
INLINE doubles widen(floats x) {
  const widened_floats halves = widen_halves(x);
  return halves.first + halves.second;
}

INLINE void add_widened(double *to, floats x) {
  const widened_floats halves = widen_halves(x);
  store_doubles(to, load_doubles(to) + halves.first);
  store_doubles(to + DOUBLES, load_doubles(to + DOUBLES) + halves.second);
}

#endif
