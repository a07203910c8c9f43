#ifndef HMCFIT_SKILL_ATTEMPTS_H
#define HMCFIT_SKILL_ATTEMPTS_H

#include "skill/judge.h"

/* A point at which to add up the prior. `scale` has the exponential of each
 * scalar coordinate that is a log. */
typedef struct {
  const judge *judge;
  const double *x, *scale;
  double *gradient;
} prior_point;

/* A one-parameter group of maps of `x`. Returns the log Jacobian. */
typedef double (*map_group)(const judge *data, double amount, double *x);

/* A move along such a group. Its slice is `width` over the root of the number
 * of members of `side` wide. */
typedef struct {
  map_group map;
  double width;
  int side;
  bool reads_cells;
} group_move;

/* `populations` begins with the moves along groups, and `scale` has only those
 * that read no cell. */
typedef struct {
  block_group users, problems, populations, scale;
} standard_turns;

enum { MOST_EXTRA_GROUPS = 8 };

/* How users choose the problems that they try. The likelihood is read a row at
 * a time: one user against every problem, or one problem against every user. */
typedef struct attempt_model {
  void *(*new_rows)(const judge *data);
  /* Fixes the other side at `x`, to read rows of `side` against it. */
  void (*begin)(void *rows, int side, const double *x);
  void (*select)(void *rows, size_t member);
  /* The selected row's terms. Adds their gradient by the row's own coordinates
   * and by the shared ones. */
  double (*likelihood)(void *rows, const double *x, double *gradient);

  /* The rest are optional. */
  /* Any part of a user's row that is prior. */
  double (*prior_in_row)(const void *rows, const double *x);
  /* The prior of the model's own parameters: those of members `first` to
   * `end - 1` of a side, and the scalars. */
  double (*members_prior)(const prior_point *at, int side, size_t first,
                          size_t end);
  double (*hyperprior)(const prior_point *at);
  /* As in a block_group, for the selected user. */
  double (*propose)(void *rows, rng *random, double *x);
  const group_move
      *moves; /* for its populations, ending with one that has no map */
  /* Adds any extra turns, for members that are slow in this model, after the
   * turn of the `problems`. Returns where the next group goes. */
  block_group *(*add_turns)(const judge *data, const standard_turns *turns,
                            block_group *next);
  /* Of one pass over a recorded cell, in the units of sweep_work. */
  double cell_work;
} attempt_model;

#endif
