#ifndef HMCFIT_SAMPLER_DENSE_HMC_H
#define HMCFIT_SAMPLER_DENSE_HMC_H

#include "math/trajectory.h"
#include "sampler/adapt.h"

/* HMC in up to a few hundred coordinates, with their mean curvature as the
 * metric. */
typedef struct dense_hmc dense_hmc;

/* Returns the log density, and overwrites `gradient`. */
typedef double (*density_function)(void *context, const double *x,
                                   double *gradient);

typedef struct {
  size_t dim;
  /* Leading blocks of coordinates that are independent given all the rest. */
  size_t blocks, block_size;
  density_function density;
  void *context;
  double turn; /* a trajectory's length */
  double adapt_delta;
} dense_spec;

dense_hmc *dense_hmc_new(dense_spec spec);

typedef struct {
  bool is_kept; /* and so the density was last called there */
  bool diverged, was_fine;
} dense_result;

/* Each move begins with this, whose last call of the density is at `x`. */
void dense_hmc_start(dense_hmc *self, warmup_phase phase, const double *x);
dense_result dense_hmc_move(dense_hmc *self, rng *random, bool adapting);

#endif
