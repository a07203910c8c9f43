#ifndef HMCFIT_POSTERIOR_DRAWS_H
#define HMCFIT_POSTERIOR_DRAWS_H

#include <stddef.h>

/* An array of iterations by chains by variables; `count` is the first two. */
typedef struct {
  const double *values;
  size_t iterations, chains, count, variables;
} draws_view;

#endif
