#ifndef HMCFIT_SKILL_SKIP_H
#define HMCFIT_SKILL_SKIP_H

#include "skill/skip-cells.h"

/* The post's model: each user skips every problem with one chance. */
const judge *skip_judge(const judge_spec *records, const skip_spec *spec);

#endif
