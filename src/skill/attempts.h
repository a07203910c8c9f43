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

/* How users choose the problems that they try. The likelihood is read a row at
 * a time: one user against every problem, or one problem against every user. */
typedef struct attempt_model {
  void *(*new_rows)(const judge *data);
  /* Fixes the other side at `x`, to read rows of `side` against it. A model
   * that moves collectively fixes the scalars too. */
  void (*begin)(void *rows, int side, const double *x);
  void (*select)(void *rows, size_t member);
  /* The selected row's terms. Adds their gradient by the row's own coordinates
   * and, at least in a user's row, by the shared ones. */
  double (*likelihood)(void *rows, const double *x, double *gradient);
  /* Of the scalars, but for the walk's. */
  double (*hyperprior)(const prior_point *at);

  /* The rest are optional. */
  /* Any part of a user's row that is prior. */
  double (*prior_in_row)(const void *rows, const double *x);
  /* The prior of the model's own traits, for members `first` to `end - 1`. */
  double (*members_prior)(const prior_point *at, int side, size_t first,
                          size_t end);
  /* As in a block_group, for the selected user. */
  double (*propose)(void *rows, rng *random, double *x);
  /* Likewise, for the selected member. */
  double (*jump)(const judge *data, void *rows, int side, size_t member,
                 rng *random, double *x);
  /* The whole likelihood at once, which adds its whole gradient. It is used
   * where the first says that it is quicker than the rows. */
  bool (*suits_grid)(const judge *data);
  void *(*new_grid)(const judge *data);
  double (*grid_likelihood)(void *grid, const double *x, double *gradient);
  /* A move of several members at once, given a skill_work. The first makes its
   * scratch, or returns NULL if the judge has no use for it. */
  void *(*new_moves)(const judge *data);
  void (*move)(void *work, rng *random, bool adapting, double *x);
  /* As in a collective_spec, given the judge. */
  void (*straighten)(const void *data, double sign, double *x);
  void (*straighten_gradient)(const void *data, const double *x,
                              double *gradient);
  /* True if the scalars move in a collective with all of the members. Otherwise
   * the shared ones are a block. */
  bool moves_collectively;
  /* Of one pass over a recorded cell, in the units of sweep_work. */
  double cell_work;
} attempt_model;

static inline bool has_grid(const judge *data) {
  return data->attempts->suits_grid && data->attempts->suits_grid(data);
}

#endif
