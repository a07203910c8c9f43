#ifndef HMCFIT_MATH_SORT_H
#define HMCFIT_MATH_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  double value;
  uint32_t index, key;
} ranked;

/* Fills `sorted` with the finite values `x` in rising order, each with its
 * index. `spare` is as long. */
void sort_values(const double *x, size_t count, ranked *sorted, ranked *spare);

/* The rank of each column within each row, largest first. For the main thread.
 */
void rank_rows(const double *x, size_t rows, size_t columns, double *ranks);

#endif
