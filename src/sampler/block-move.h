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

typedef struct {
  double step, stiffness, scale[MAX_BLOCK_DIM];
  moments *moments; /* one a coordinate */
  unsigned moves;
  double tuned_for; /* moves since the scales last changed */
  int extra_moves;
} block_tuning;

typedef struct block_mover block_mover;

struct block_mover {
  /* Puts the point in `x`, and sets its log density and gradient. */
  void (*evaluate)(const block_mover *self, block_point *point);
  double (*propose)(void *work, rng *random, double *x); /* or NULL */
  void *context, *work;
  double *x;
  double adapt_delta;
  warmup_phase phase;
  rng *random;
};

block_tuning first_tuning(moments *room);

static inline void place_point(const block_point *point, double *x) {
  for (size_t i = 0; i < point->dim; i++)
    x[point->coordinates[i]] = point->x[i];
}

/* `point` needs only its coordinates. Returns the last chance of acceptance. */
double move_block(const block_mover *self, block_tuning *tuning,
                  block_point *point);

#endif
