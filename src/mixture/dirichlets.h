#ifndef HMCFIT_MIXTURE_DIRICHLETS_H
#define HMCFIT_MIXTURE_DIRICHLETS_H

#include "math/matrix.h"
#include "math/rng.h"

typedef struct {
  size_t first, size;
} dirichlet_set;

/* Several sets of probabilities among `total` numbers, each with a Dirichlet
 * posterior. Updating them together lets their logs be taken a vector at a
 * time. */
typedef struct {
  size_t total, set_count;
  dirichlet_set *sets;
  double *logs; /* readable to a whole tile */
  double *shapes;
  double *roots, *trial, *skews; /* scratch */
} dirichlets;

/* With no sets yet. */
dirichlets dirichlets_new(double *logs, size_t total);

/* As a mixture_family's `fit` and `reflect`. Either gives the centre if
 * `random` is NULL. */
void dirichlets_fit(const dirichlets *self, rng *random);
void dirichlets_reflect(const dirichlets *self, rng *random);

#endif
