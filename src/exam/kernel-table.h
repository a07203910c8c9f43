#ifndef HMCFIT_EXAM_KERNEL_TABLE_H
#define HMCFIT_EXAM_KERNEL_TABLE_H

#include "exam/kernels.h"
#include "math/kernel-link.h"

INLINE floats plus_column(float x, const float *column, size_t at) {
  return column ? x + load_floats(column + at) : splat(x);
}

INLINE answer_sum sum_row(const answer_row *row, const bool guesses) {
  running_product product = {.mantissa = splat(1)};
  floats by_factor = {0}, by_offset = {0}, by_guess = {0};
  for (size_t at = 0; at < row->count; at += FLOATS) {
    const floats sign = load_floats(row->sign + at),
                 along = load_floats(row->along + at);
    const ints shown =
        first_lanes(row->count - at) & negative_lanes(0.5F - absolute(sign));
    const link_tail tail =
        tail_of(sign * (row->factor * along +
                        plus_column(row->offset, row->offsets, at)),
                true);
    const ints below = negative_lanes(tail.z);
    floats by_z = choose(below, tail.rest, tail.decay * tail.rest);
    if (guesses) {
      const floats c = plus_column(row->guess, row->guesses, at),
                   known = lower_tail(tail);
      const floats right = 0.5F + 0.5F * sign,
                   chance = (1.0F - c) * known + c * right;
      multiply_in(&product, at_least(chance, 1e-30F), shown);
      const floats inverse = 1.0F / at_least(chance, 1e-30F);
      by_z *= (1.0F - c) * known * inverse;
      by_guess += keep(shown, (right - known) * inverse);
    } else {
      multiply_in(&product, tail.rest, shown);
      product.power += keep(shown & below, tail_power(tail.z, true));
    }
    by_offset += keep(shown, sign * by_z);
    by_factor += keep(shown, sign * by_z * along);
  }
  const four_floats slopes = sum_four(by_factor, by_offset, by_guess, splat(0));
  return (answer_sum){total_log(&product, splat(0)), slopes[0], slopes[1],
                      slopes[2]};
}

KERNEL answer_sum sum_answers(const answer_row *row) {
  return row->guesses || row->guess > 0 ? sum_row(row, true)
                                        : sum_row(row, false);
}

const exam_kernel_table ON_THIS_PATH(exam_kernels) = {
    .sum_answers = sum_answers};

#endif
