#ifndef HMCFIT_SKILL_POPULARITY_JUMPS_H
#define HMCFIT_SKILL_POPULARITY_JUMPS_H

#include "skill/judge.h"

/* A record may be a stray or not, so the member may have two modes. This
 * proposes a jump between them, as in a block_group. */
double popularity_jump(const judge *data, void *rows, int side, size_t member,
                       rng *random, double *x);

#endif
