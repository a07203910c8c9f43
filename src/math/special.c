#include "math/special.h"

#include <math.h>

/* Both step up to where Stirling's series holds. */

double log_gamma(double x) {
  double product = 1;
  while (x < 10) product *= x++;
  const double r = 1 / (x * x);
  const double series =
      (1.0 / 12 -
       r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)))) /
      x;
  return (x - 0.5) * log(x) - x + 0.91893853320467274 + series -
         (product == 1 ? 0 : log(product));
}

double digamma(double x) {
  double sum = 0;
  while (x < 10) sum += 1 / x++;
  const double r = 1 / (x * x);
  return log(x) - 0.5 / x -
         r * (1.0 / 12 -
              r * (1.0 / 120 - r * (1.0 / 252 - r * (1.0 / 240 - r / 132)))) -
         sum;
}
