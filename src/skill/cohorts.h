#ifndef HMCFIT_SKILL_COHORTS_H
#define HMCFIT_SKILL_COHORTS_H

#include "skill/judge.h"

/* Lists the scalars, and sorts each side's members into cohorts. */
void find_cohorts(const judge *data, collective_spec *spec);

#endif
