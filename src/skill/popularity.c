#include "skill/popularity.h"

#include "runtime/host.h"
#include "skill/popularity-circles.h"
#include "skill/popularity-grid.h"
#include "skill/popularity-jumps.h"
#include "skill/popularity-likelihood.h"
#include "skill/popularity-prior.h"
#include "skill/walk.h"

static const attempt_model POPULARITY = {
    .new_rows = popularity_rows_new,
    .begin = popularity_begin,
    .select = popularity_select,
    .likelihood = popularity_likelihood,
    .hyperprior = popularity_hyperprior,
    .members_prior = popularity_members_prior,
    .jump = popularity_jump,
    .suits_grid = popularity_suits_grid,
    .new_grid = popularity_grid_new,
    .grid_likelihood = popularity_grid_likelihood,
    .new_moves = circles_new,
    .move = move_circles,
    .straighten = reach_to_form,
    .straighten_gradient = gradient_by_form,
    .moves_collectively = true,
    .cell_work = 3};

static void declare_members(judge *self, popularity_model *own) {
  const popularity_spec *spec = &own->spec;
  const size_t problems = self->spec.count[PROBLEMS];
  own->activity = self->dim;
  declare_trait(self, USERS, "activity", NUMBER, spec->weight_guess[USERS],
                NULL);
  if (spec->failures != ALL_FAILURES) {
    own->reach = self->dim;
    self->leading_trait = self->traits[USERS].count;
    declare_trait(self, USERS, "reach", LEVEL, self->spec.level_guess[USERS],
                  NULL);
  }
  if (spec->failures == SOME_FAILURES) {
    own->accuracy = self->dim;
    declare_trait(self, USERS, "accuracy", LEVEL, self->spec.level_guess[USERS],
                  NULL);
  }
  bool *is_withheld = NEW(bool, problems);
  double *guess = NEW(double, problems);
  for (size_t q = 0; q < problems; q++) {
    is_withheld[q] = !spec->offered[q];
    guess[q] = is_withheld[q] ? -INFINITY : spec->weight_guess[PROBLEMS][q];
  }
  own->popularity =
      declare_trait(self, PROBLEMS, "popularity", NUMBER, guess, is_withheld);
}

static bool is_partly_rated(const judge *self) {
  const size_t unrated = unrated_problems(self);
  return unrated > 0 && unrated < self->spec.count[PROBLEMS];
}

static void declare_scalars(judge *self, popularity_model *own) {
  const size_t users = self->spec.count[USERS];
  double mean = 0;
  for (size_t n = 0; n < users; n++)
    mean += own->spec.weight_guess[USERS][n] / (double)users;
  small_set *block = &self->populations[self->population_count++];
  own->mu_a = declare_scalar(self, "mu_a", NUMBER, mean, block);
  own->slope_a = declare_scalar(self, "slope_a", NUMBER, 0, block);
  own->s_a = declare_scalar(self, "s_a", POSITIVE, 0, block);
  block = &self->populations[self->population_count++];
  own->slope = declare_scalar(self, "slope", NUMBER, 0, block);
  own->s_b = declare_scalar(self, "s_b", POSITIVE, 0, block);
  own->mu_unrated = is_partly_rated(self)
                        ? declare_scalar(self, "mu_unrated", NUMBER, 0, block)
                        : NO_COORDINATE;
  own->s_try = self->usual_sigma;
  /* From a start with thousands of strays, the warm-up would learn too short a
   * step. */
  const double cells = (double)users * (double)self->spec.count[PROBLEMS];
  own->stray = declare_scalar(self, "stray", POSITIVE,
                              fmin(-8, log(10 / cells)), &self->shared);
  if (own->spec.failures != SOME_FAILURES) return;
  own->s_try = declare_scalar(self, "s_try", DISTANCE, log(0.1), &self->shared);
  own->shown = declare_scalar(self, "shown", POSITIVE, -0.5, &self->shared);
}

const judge *popularity_judge(const judge_spec *records,
                              const popularity_spec *spec) {
  judge *self = judge_new(records);
  popularity_model *own = NEW(popularity_model, 1);
  own->spec = *spec;
  for (int side = 0; side < SIDES; side++)
    own->sides[side] = list_cells(records, spec, side);
  declare_members(self, own);
  declare_populations(self);
  declare_scalars(self, own);
  if (records->gap) declare_walk(self);
  self->attempts = &POPULARITY;
  self->own = own;
  return self;
}
