#ifndef HMCFIT_SKILL_SKILL_H
#define HMCFIT_SKILL_SKILL_H

#include "skill/judge.h"

/* The model of a judge whose parameters have all been declared. Its first group
 * of blocks is the users. */
model skill_model(const judge *data);

#endif
