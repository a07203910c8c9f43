#ifndef HMCFIT_SAMPLER_SETTINGS_H
#define HMCFIT_SAMPLER_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { AUTO, PLAIN_NUTS, ADVI } sampler_algorithm;

typedef struct {
  sampler_algorithm algorithm;
  const int *kept; /* the outputs to store; the log density follows the last */
  size_t kept_count;
  size_t iterations, warmup, thin;
  uint64_t seed;
  double adapt_delta;
  size_t max_treedepth;
} sampler_settings;

/* What a transition reports; NaN where it has no such thing. */
typedef enum {
  STAT_ACCEPT,
  STAT_STEPSIZE,
  STAT_TREEDEPTH,
  STAT_LEAPFROGS,
  STAT_DIVERGENT,
  STAT_ENERGY,
  STAT_LOG_RATIO, /* ADVI's: the target's density over the approximation's */
  STAT_COUNT
} transition_stat;

/* A trajectory whose energy rises by more than this has diverged. */
enum { DIVERGENT_ENERGY = 1000 };

#endif
