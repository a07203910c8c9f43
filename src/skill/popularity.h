#ifndef HMCFIT_SKILL_POPULARITY_H
#define HMCFIT_SKILL_POPULARITY_H

#include "skill/popularity-cells.h"

/* The default model: users differ in activity and problems in popularity. */
const judge *popularity_judge(const judge_spec *records,
                              const popularity_spec *spec);

#endif
