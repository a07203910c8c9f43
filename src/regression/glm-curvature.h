#ifndef HMCFIT_REGRESSION_GLM_CURVATURE_H
#define HMCFIT_REGRESSION_GLM_CURVATURE_H

#include "regression/glm-state.h"

/* A fixed guess at the likelihood's curvature, learnt in the warm-up. Proposals
 * are built on it, so it bears on speed but not on what is sampled. */
typedef struct {
  double *row;    /* each one's usual weighted information */
  double *column; /* x' diag(row) x, on the diagonal */
  size_t updates;
} glm_curvature;

glm_curvature curvature_new(const glm_spec *spec);
void curvature_learn(glm_curvature *self, const glm_state *state);

#endif
