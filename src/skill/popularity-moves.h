#ifndef HMCFIT_SKILL_POPULARITY_MOVES_H
#define HMCFIT_SKILL_POPULARITY_MOVES_H

#include "skill/attempts.h"

extern const group_move popularity_moves[];

#endif
