#ifndef HMCFIT_MATH_SIMD_LOGS_H
#define HMCFIT_MATH_SIMD_LOGS_H

/* Exponentials and logarithms in double precision. */

#include "math/scalar.h"
#include "math/simd.h"

typedef uint64_t wide_bits __attribute__((vector_size(VECTOR_BYTES)));

/* It is b if either is NaN. */
INLINE doubles larger_of(doubles a, doubles b) {
#if VECTOR_BYTES > 16
  __asm__("vmaxpd %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
  return a;
#else
  const wide_bits first = (wide_bits)(a > b);
  return (doubles)((first & (wide_bits)a) | (~first & (wide_bits)b));
#endif
}

/* For x <= 300. It stops at exp(-300), so that products stay normal numbers. */
INLINE doubles exponential(doubles x) {
  const double rounder = 0x1.8p52;
  x = larger_of(x, -300 - (doubles){0});
  const doubles rounded = x * 1.4426950408889634 + rounder,
                n = rounded - rounder;
  const doubles r = x - n * 0.6931471803691238 - n * 1.9082149292705877e-10;
  const doubles r2 = r * r, r4 = r2 * r2;
  const doubles low = (1 + r) + (1.0 / 2 + r * (1.0 / 6)) * r2;
  const doubles middle =
      (1.0 / 24 + r * (1.0 / 120)) + (1.0 / 720 + r * (1.0 / 5040)) * r2;
  const doubles high = (1.0 / 40320 + r * (1.0 / 362880)) +
                       (1.0 / 3628800 + r * (1.0 / 39916800)) * r2;
  const doubles series = low + (middle + high * r4) * r4;
  return (doubles)((wide_bits)series + ((wide_bits)rounded << 52));
}

/* For normal numbers, by the series of atanh as in logarithm(). */
INLINE doubles wide_logarithm(doubles x) {
  const wide_bits biased = ((wide_bits)x + 0x00095f619980c433U) >> 52;
  const doubles m = (doubles)((wide_bits)x - ((biased - 1023) << 52));
  const doubles power =
      (doubles)(biased | 0x4330000000000000U) - (0x1p52 + 1023);
  const doubles s = (m - 1) / (m + 1), s2 = s * s;
  const doubles s4 = s2 * s2, s8 = s4 * s4;
  const doubles low = (2 + s2 * (2.0 / 3)) + (2.0 / 5 + s2 * (2.0 / 7)) * s4,
                middle = (2.0 / 9 + s2 * (2.0 / 11)) +
                         (2.0 / 13 + s2 * (2.0 / 15)) * s4,
                high = 2.0 / 17 + s2 * (2.0 / 19);
  return power * LOG_TWO + (low + (middle + high * s8) * s8) * s;
}

#endif
