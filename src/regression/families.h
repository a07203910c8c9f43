#ifndef HMCFIT_REGRESSION_FAMILIES_H
#define HMCFIT_REGRESSION_FAMILIES_H

#include <stdbool.h>

#include "regression/kernels.h"

enum { MAX_DISPERSIONS = 3 };

/* The distinct responses and their total weights, for terms that need no more.
 */
typedef struct {
  response rows, distinct;
  double total_weight;
} tallied_response;

/* A regression's family. Its dispersion parameters each lie above a floor, and
 * their coordinates are the logs of the excess. */
typedef struct {
  const char *name;
  row_scorer score;
  size_t dispersions;
  const char *dispersion_names[MAX_DISPERSIONS];
  double floors[MAX_DISPERSIONS];
  bool has_sigma; /* as the first of them, whose prior is the model's to give */
  /* The terms that `score` leaves out, and any other dispersion's prior with
   * its Jacobian. If `slope` is given, it gets the derivatives of all of that
   * and of `score`, by the coordinates. */
  double (*other_terms)(const tallied_response *data, const double *dispersion,
                        const double *eta, double *slope);
  /* A row's Fisher information for eta at unit weight, times any sigma^2. */
  double (*information)(const response *rows, size_t row, double eta,
                        const double *dispersion);
} regression_family;

/* Its name is NULL if there is no such family. */
regression_family find_regression_family(const char *name,
                                         const response *rows);

#endif
