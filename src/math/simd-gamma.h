#ifndef HMCFIT_MATH_SIMD_GAMMA_H
#define HMCFIT_MATH_SIMD_GAMMA_H

/* The log of the gamma function and its derivative, for normal numbers up to
 * 1e30. */

#include <stdbool.h>

#include "math/simd-logs.h"

enum { LEAST_FOR_STIRLING = 8 };

INLINE doubles stirling(doubles y) {
  const doubles inverse = 1 / y, s = inverse * inverse;
  const doubles series =
      1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680)));
  return (y - 0.5) * wide_logarithm(y) +
         (0.9189385332046727 - y + inverse * series);
}

/* It is quicker if every lane `is_large` enough for Stirling's series. */
INLINE doubles log_gammas(doubles x, bool is_large) {
  if (is_large) return stirling(x);
  const doubles ends = x * (x + 7);
  return stirling(x + 8) -
         wide_logarithm(ends * (ends + 6) * ((ends + 10) * (ends + 12)));
}

INLINE doubles digammas(doubles x) {
  const doubles y = x + 8, ends = x * (x + 7);
  const doubles outer = ends * (ends + 6), inner = (ends + 10) * (ends + 12),
                inverse = 1 / y, s = inverse * inverse;
  const doubles series =
      1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s * (1.0 / 240)));
  const doubles steps = (2 * x + 7) *
                        ((2 * ends + 6) * inner + (2 * ends + 22) * outer) /
                        (outer * inner);
  return wide_logarithm(y) - inverse / 2 - s * series - steps;
}

#endif
