#ifndef HMCFIT_MODELS_MIXTURE_H
#define HMCFIT_MODELS_MIXTURE_H

#include "model.h"

/* A mixture of multinomials or of Poissons. Either way a component's log
 * probability for a row is linear in the row's features:
 *
 *                features            coefficients
 *   multinomial  each count, 1       each log theta, log pi
 *   Poisson      count, exposure, 1  log lambda, -lambda, log pi
 *
 * The coordinates are each component's theta (or log lambda), and then pi. A
 * simplex is held as the log of each entry over the sum of those after it,
 * which are independent under a Dirichlet. */
typedef struct {
  bool poisson;
  size_t components, rows, features;
  const double *values; /* rows by features, less the final 1 */
  const double *weight;
  /* What the prior adds to a component's total of each feature. */
  const double *prior;
} mixture_spec;

model mixture_model(const mixture_spec *spec);

#endif
