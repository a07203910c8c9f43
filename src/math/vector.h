#ifndef HMCFIT_MATH_VECTOR_H
#define HMCFIT_MATH_VECTOR_H

#include <stddef.h>
#include <string.h>

static inline void copy_vector(double *to, const double *from, size_t count) {
  memcpy(to, from, count * sizeof(double));
}

static inline void zero_vector(double *x, size_t count) {
  memset(x, 0, count * sizeof(double));
}

#endif
