#ifndef HMCFIT_SAMPLER_BLOCK_MOVE_H
#define HMCFIT_SAMPLER_BLOCK_MOVE_H

#include "model.h"
#include "sampler/adapt.h"

/* One block's HMC trajectories, and their tuning. */

typedef struct {
  size_t dim, coordinates[MAX_BLOCK_DIM];
  double x[MAX_BLOCK_DIM], gradient[MAX_BLOCK_DIM];
  double log_density;
} block_point;

/* Sums of products of the changes that moves made to x and to its gradient. */
typedef struct {
  double count;
  small_matrix x, gradient, mixed;
} block_moments;

typedef struct {
  double step;
  /* One over the correlation between those two changes, in the worst direction:
   * 1 for a normal block, and larger the further it is from being one. */
  double nonnormality;
  small_matrix root; /* the lower Cholesky factor of the block's covariance */
  block_moments *seen;
  unsigned moves, sampled, divergences; /* the last two after the warm-up */
  double tuned_for; /* moves since the covariance last changed */
  int extra_moves;
} block_tuning;

typedef struct block_mover block_mover;
typedef double (*block_proposal)(void *work, rng *random, double *x);

struct block_mover {
  /* Puts the point in `x`, and sets its log density and gradient. */
  void (*evaluate)(const block_mover *self, block_point *point);
  block_proposal propose, jump; /* or NULL */
  void *context, *work;
  double *x;
  double adapt_delta;
  warmup_phase phase;
  rng *random;
};

block_tuning first_tuning(block_moments *room);

static inline void place_point(const block_point *point, double *x) {
  for (size_t i = 0; i < point->dim; i++)
    x[point->coordinates[i]] = point->x[i];
}

/* `point` needs only its coordinates. Returns the last chance of acceptance. */
double move_block(const block_mover *self, block_tuning *tuning,
                  block_point *point);

#endif
