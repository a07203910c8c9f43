#ifndef HMCFIT_MATH_KERNEL_LINK_H
#define HMCFIT_MATH_KERNEL_LINK_H

/* The link's distribution function F, and sums of logs, on vectors. */

#include <stdbool.h>

#include "math/scalar.h"
#include "math/simd.h"

/* Tails are found a batch of vectors at a time: shorter chains of dependence
 * keep more units busy. */
enum { BATCH = 32 };

/* F(-|z|) = 2^power * rest, and F'(z) = 2^power * density. Keeping the power
 * apart leaves log F exact however far the tail. */
typedef struct {
  floats z, rest;
  floats decay; /* 2^power, held above the slow subnormal range */
} link_tail;

INLINE floats tail_power(floats z, const bool logit) {
  return logit ? absolute(z) * -LOG2_E : z * z * (-LOG2_E / 2);
}

INLINE link_tail tail_of(floats z, const bool logit) {
  const floats decay = power_of_two(at_least(tail_power(z, logit), -84.0F));
  if (logit) return (link_tail){z, 1.0F / (1.0F + decay), decay};
  /* Mills's ratio, fitted by data-raw/kernel-polynomials.R. */
  const floats u = 1.0F / (1.0F + 0.25F * absolute(z)), u2 = u * u;
  const floats low = (0.0997354456F + 0.0997417823F * u) +
                     (0.0935104674F + 0.0797838244F * u) * u2;
  const floats high = (0.0739789312F + 0.00645881643F * u) +
                      (0.0861551329F - 0.0393649609F * u) * u2;
  return (link_tail){z, (low + high * (u2 * u2)) * u, decay};
}

INLINE floats lower_tail(link_tail tail) {
  const floats small = tail.decay * tail.rest;
  return choose(negative_lanes(tail.z), small, 1.0F - small);
}

/* F'(z) over the decay. */
INLINE floats density_factor(link_tail tail, const bool logit) {
  return logit ? tail.rest * tail.rest : splat(0.398942280F);
}

/* Factors are multiplied, with the exponent taken out, in place of a log a
 * cell. Each factor comes with a power of two of its own. */
typedef struct {
  floats mantissa, power;
  ints exponent;
} running_product;

INLINE void multiply_in(running_product *product, floats factor, ints lanes) {
  const floats next = product->mantissa * choose(lanes, factor, splat(1));
  product->exponent += exponent(next);
  product->mantissa = mantissa(next);
}

/* The log of the product over all lanes, plus the sum of `more`. */
INLINE double total_log(const running_product *product, floats more) {
  const doubles powers =
      widen(product->power) + widen(as_floats(product->exponent));
  return sum_doubles(powers * LOG_TWO +
                     widen(logarithm(product->mantissa) + more));
}

INLINE floats times_column(float x, const float *column, size_t at) {
  return column ? x * load_floats(column + at) : splat(x);
}

#endif
