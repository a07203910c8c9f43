#include "skill/skip.h"

#include "runtime/host.h"
#include "skill/density.h"
#include "skill/skip-proposal.h"

static size_t select_unrated(void *work, size_t problem, size_t *coordinates) {
  return ((skill_work *)work)->judge->spec.rated[problem]
             ? 0
             : select_member(work, problem, coordinates);
}

/* An unrated problem and its few solvers hold each other back, so where there
 * are many they take two extra turns. */
static block_group *add_turns(const judge *data, const standard_turns *turns,
                              block_group *next) {
  const size_t problems = data->spec.count[PROBLEMS];
  size_t unrated = 0;
  for (size_t q = 0; q < problems; q++) unrated += !data->spec.rated[q];
  for (int turn = 0; turn < 2 && unrated > problems / 20 && unrated < problems;
       turn++) {
    *next++ = turns->users;
    *next = turns->problems;
    next++->select = select_unrated;
  }
  return next;
}

static const attempt_model SKIPPING = {.new_rows = skip_rows_new,
                                       .begin = skip_begin,
                                       .select = skip_select,
                                       .likelihood = skip_likelihood,
                                       .prior_in_row = skip_prior_in_row,
                                       .propose = propose_along_ridge,
                                       .add_turns = add_turns,
                                       .cell_work = 1};

const judge *skip_judge(const judge_spec *records, const skip_spec *spec) {
  judge *self = judge_new(records);
  skip_model *own = NEW(skip_model, 1);
  *own = (skip_model){skip_cells_new(&self->spec, spec), self->dim};
  if (!spec->compulsory)
    declare_trait(self, USERS, "q_skip", CHANCE, spec->skip_guess, NULL);
  declare_populations(self);
  self->attempts = &SKIPPING;
  self->own = own;
  return self;
}
