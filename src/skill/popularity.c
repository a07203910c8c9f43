#include "skill/popularity.h"

#include "runtime/host.h"
#include "skill/density.h"
#include "skill/popularity-likelihood.h"
#include "skill/popularity-prior.h"

/* Every problem more popular, and every user less active. */
static double trade(const judge *data, double amount, double *x) {
  const popularity_model *own = data->own;
  for (size_t q = 0; q < data->spec.count[PROBLEMS]; q++) {
    if (own->spec.offered[q])
      x[data->coordinate_of[own->popularity + q]] += amount;
  }
  for (size_t n = 0; n < data->spec.count[USERS]; n++)
    x[own->activity + n] -= amount;
  x[own->mu_a] -= amount;
  return 0;
}

static double spread_activities(const judge *data, double log_factor,
                                double *x) {
  const popularity_model *own = data->own;
  const double factor = exp(log_factor);
  for (size_t n = 0; n < data->spec.count[USERS]; n++) {
    const double mean =
        x[own->mu_a] + x[own->slope_a] * (x[n] - x[data->mu_pf]);
    x[own->activity + n] = mean + factor * (x[own->activity + n] - mean);
  }
  x[own->s_a] += log_factor;
  return (double)data->spec.count[USERS] * log_factor;
}

static double spread_popularities(const judge *data, double log_factor,
                                  double *x) {
  const popularity_model *own = data->own;
  const double factor = exp(log_factor);
  double count = 0;
  for (size_t q = 0; q < data->spec.count[PROBLEMS]; q++) {
    if (!own->spec.offered[q]) continue;
    double *popularity = x + data->coordinate_of[own->popularity + q];
    const double mean = x[own->slope] * difficulty_of(data, q, x);
    *popularity = mean + factor * (*popularity - mean);
    count++;
  }
  x[own->s_b] += log_factor;
  return count * log_factor;
}

static const group_move MOVES[] = {{trade, PROBLEMS, 12, false},
                                   {spread_activities, USERS, 16, true},
                                   {spread_popularities, PROBLEMS, 16, true},
                                   {0}};

static bool is_hard(const judge *data, size_t problem) {
  return data->spec.level_guess[PROBLEMS][problem] > 0;
}

static size_t select_hard(void *work, size_t problem, size_t *coordinates) {
  return is_hard(((skill_work *)work)->judge, problem)
             ? select_member(work, problem, coordinates)
             : 0;
}

/* Beyond most users' reach, a problem that is harder and more popular looks
 * much the same. Such problems and the scale hold each other back, so they take
 * extra turns where those cost little beside a pass over the cells. */
static block_group *add_turns(const judge *data, const standard_turns *turns,
                              block_group *next) {
  for (size_t turn = 0;
       turn < smaller(MOST_EXTRA_GROUPS / 2,
                      data->spec.cells / data->spec.count[PROBLEMS] / 30);
       turn++) {
    *next++ = turns->scale;
    *next = turns->problems;
    next++->select = select_hard;
  }
  return next;
}

static const attempt_model POPULARITY = {.new_rows = popularity_rows_new,
                                         .begin = popularity_begin,
                                         .select = popularity_select,
                                         .likelihood = popularity_likelihood,
                                         .members_prior =
                                             popularity_members_prior,
                                         .hyperprior = popularity_hyperprior,
                                         .moves = MOVES,
                                         .add_turns = add_turns,

                                         .cell_work = 3};

static void declare_members(judge *self, popularity_model *own) {
  const popularity_spec *spec = &own->spec;
  const size_t problems = self->spec.count[PROBLEMS];
  if (spec->failures != ALL_FAILURES) {
    own->reach = self->dim;
    declare_trait(self, USERS, "reach", LEVEL, self->spec.level_guess[USERS],
                  NULL);
  }
  own->activity = self->dim;
  declare_trait(self, USERS, "activity", NUMBER, spec->weight_guess[USERS],
                NULL);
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

static void declare_scalars(judge *self, popularity_model *own) {
  const size_t users = self->spec.count[USERS];
  double mean = 0;
  for (size_t n = 0; n < users; n++)
    mean += own->spec.weight_guess[USERS][n] / (double)users;
  small_set *block = &self->populations[self->population_count++];
  own->mu_a = declare_scalar(self, "mu_a", NUMBER, mean, block);
  own->slope_a = declare_scalar(self, "slope_a", PER_DISTANCE, 0, block);
  own->s_a = declare_scalar(self, "s_a", POSITIVE, 0, block);
  block = &self->populations[self->population_count++];
  own->slope = declare_scalar(self, "slope", PER_DISTANCE, 0, block);
  own->s_b = declare_scalar(self, "s_b", POSITIVE, 0, block);
  own->s_try = self->usual_sigma;
  own->stray = declare_scalar(self, "stray", POSITIVE, -8, &self->shared);
  if (own->spec.failures != SOME_FAILURES) return;
  own->s_try = declare_scalar(self, "s_try", DISTANCE, log(0.1), &self->shared);
  own->shown = declare_scalar(self, "q_shown", CHANCE, 0, &self->shared);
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
  self->attempts = &POPULARITY;
  self->own = own;
  return self;
}
