#ifndef HMCFIT_SAMPLER_SETTINGS_H
#define HMCFIT_SAMPLER_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  bool plain_nuts;
  size_t iterations, warmup, thin;
  uint64_t seed;
  double adapt_delta;
  size_t max_treedepth;
} sampler_settings;

/* What a transition reports, in rstan's order. NaN where it has no such thing.
 */
typedef enum {
  STAT_ACCEPT,
  STAT_STEPSIZE,
  STAT_TREEDEPTH,
  STAT_LEAPFROGS,
  STAT_DIVERGENT,
  STAT_ENERGY,
  STAT_COUNT
} transition_stat;

#endif
