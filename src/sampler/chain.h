#ifndef HMCFIT_SAMPLER_CHAIN_H
#define HMCFIT_SAMPLER_CHAIN_H

#include <stdatomic.h>

#include "model.h"
#include "sampler/advi.h"
#include "sampler/autocorrelation.h"
#include "sampler/blocks.h"
#include "sampler/nuts.h"

/* Where a chain writes: a row an iteration, columns `stride` apart. */
typedef struct {
  double *values;
  size_t stride, rows_done;
} table_view;

typedef struct {
  const model *target;
  const sampler_settings *settings;
  void *work;
  nuts *nuts;
  block_sampler *blocks;
  advi *advi;
  team *team;
  rng random;
  double *x, *gradient, *outputs;
  autocorrelation *seen; /* by coordinate, late in the warm-up */
  size_t sweeps, thin;

  const double *init; /* NaN where the model chooses */
  table_view draws;   /* the outputs, then the log density */
  table_view stats;   /* warm-up included */
  double *start;      /* the point from which it set out */

  atomic_size_t iterations_done;
  bool started; /* false if no start had a finite density and gradient */
  double warmup_seconds, sampling_seconds;
} chain;

/* Allocates, so it runs on the main thread. The caller sets `init`, `draws`
 * and `stats`. */
chain *chain_new(const model *target, const sampler_settings *settings,
                 uint64_t number, size_t threads);

/* How many of `threads` one chain could keep busy. */
size_t useful_threads(const model *target, const sampler_settings *settings,
                      size_t threads);

/* The first call warms up and samples. Each later one continues the chain for
 * as long again, and keeps every other draw of the whole. */
void chain_run(chain *self);

/* The share of the bound on work that it has used; infinite if it cannot be
 * continued. */
double chain_effort(const chain *self);

/* How many of `iterations` are kept. */
static inline size_t thinned(size_t iterations, size_t thin) {
  return (iterations + thin - 1) / thin;
}

#endif
