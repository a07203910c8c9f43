#ifndef HMCFIT_MODELS_SKILL_JUDGE_H
#define HMCFIT_MODELS_SKILL_JUDGE_H

#include "models/skill.h"

/* A row's likelihood is that of a row nobody touched, corrected by lists of
 * its recorded cells: their own terms are added, and what the untouched row
 * assumed of them is taken back. */
typedef enum {
  ADD_SUCCESS,
  ADD_FAILURE,
  UNDO_FAILURE,
  UNDO_EITHER,
  UNDO_ATTEMPT,
  LISTS
} cell_list;

typedef struct {
  skill_side_spec spec;
  size_t *level_at;   /* each member's coordinate, or ABSENT */
  size_t *list_start; /* LISTS a member, and one at the end */
  uint32_t *listed;   /* positions on the other side */
  double *tried, *available;
  /* A class is a stretch of the sorted order whose rows share their bounds. */
  size_t classes, *class_of, *class_start;
  size_t *class_bounds; /* ROW_BOUNDS a class, in the other side's classes */
} judge_side;

typedef struct {
  skill_spec spec;
  judge_side sides[SIDES];
  size_t longest_lists; /* the most cells that one row lists */
  size_t levels;
  bool popularity;
} judge;

const judge *judge_new(const skill_spec *spec);

static inline double level_of(const judge *self, int side, size_t member,
                              const double *x) {
  const size_t at = self->sides[side].level_at[member];
  return at == ABSENT ? self->spec.label[member] : x[at];
}

#endif
