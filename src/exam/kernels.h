#ifndef HMCFIT_EXAM_KERNELS_H
#define HMCFIT_EXAM_KERNELS_H

#include <stddef.h>

#include "runtime/dispatch.h"

/* One person's answers, or one item's. Each is right with chance
 *   c + (1 - c) logistic(factor * along + offset),
 * where the offset and c are the row's plus the column's, if there is one. */
typedef struct {
  size_t count;
  const float *sign; /* 1 right, -1 wrong, 0 not shown */
  const float *along, *offsets, *guesses;
  float factor, offset, guess;
} answer_row;

/* The log likelihood, and its derivatives by the row's own values. */
typedef struct {
  double value, by_factor, by_offset, by_guess;
} answer_sum;

/* Inputs may be read up to one vector past their end. */
typedef struct {
  answer_sum (*sum_answers)(const answer_row *row);
} exam_kernel_table;

DECLARE_KERNELS(exam_kernel_table, exam_kernels)

#endif
