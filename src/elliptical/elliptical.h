#ifndef HMCFIT_ELLIPTICAL_ELLIPTICAL_H
#define HMCFIT_ELLIPTICAL_ELLIPTICAL_H

#include "model.h"

/* A centred multivariate Student-t, or a normal if `df` is infinite: a target
 * with known answers, for testing samplers, and the smallest whole model. */
typedef struct {
  size_t dim;
  const double *precision;
  double df;
} elliptical_spec;

model elliptical_model(const elliptical_spec *spec);

#endif
