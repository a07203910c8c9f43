#ifndef HMCFIT_SAMPLER_RUN_H
#define HMCFIT_SAMPLER_RUN_H

#include "sampler/chain.h"

/* Runs or continues the chains on up to `cores` threads, of which each chain
 * was made for `each`. `tick` is as for run_tasks(), and is given `context`. */
void run_chains(chain *const *chains, size_t count, size_t each, size_t cores,
                void (*tick)(void *context), void *context);

#endif
