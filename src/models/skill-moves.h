#ifndef HMCFIT_MODELS_SKILL_MOVES_H
#define HMCFIT_MODELS_SKILL_MOVES_H

#include "models/skill-likelihood.h"

/* Moves many coordinates together, along directions in which the blocks would
 * crawl. Along most of them the likelihood is flat, and no cell is read. */
typedef struct skill_mover skill_mover;

skill_mover *mover_new(row_reader *rows);
void mover_run(skill_mover *self, rng *random, double *x);

#endif
