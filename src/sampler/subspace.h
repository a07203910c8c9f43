#ifndef HMCFIT_SAMPLER_SUBSPACE_H
#define HMCFIT_SAMPLER_SUBSPACE_H

#include "model.h"
#include "sampler/adapt.h"

/* Blocks crawl along the few directions in which many of them must move
 * together. The warm-up finds those directions, as the eigenvectors of the
 * Hessian with the least curvature relative to the blocks' own, and each sweep
 * then ends with an HMC update inside their span. The span is fixed after the
 * warm-up, so that update is ordinary HMC on a conditional density. */
typedef struct subspace subspace;

subspace *subspace_new(const model *target, void *work);

/* Records the Cholesky factor of a block's covariance. */
void subspace_note_block(subspace *self, const size_t *coordinates, size_t dim,
                         const small_matrix *root);

/* Moves `x`, and returns its log density, or `before` if it had nothing to do.
 */
double subspace_transition(subspace *self, rng *random, warmup_phase phase,
                           double *x, double before);

#endif
