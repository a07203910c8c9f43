#include "skill/skip.h"

#include "runtime/host.h"
#include "skill/prior.h"
#include "skill/skip-proposal.h"

static double hyperprior(const prior_point *at) {
  const judge *data = at->judge;
  return normal_prior(at, data->mu_pf, 0, 1) +
         half_normal_prior(at, data->s_pf, 1) +
         half_normal_prior(at, data->usual_sigma, 1) +
         (data->spec.own_sigmas ? half_normal_prior(at, data->s_sigma, 0.5)
                                : 0);
}

static const attempt_model SKIPPING = {.new_rows = skip_rows_new,
                                       .begin = skip_begin,
                                       .select = skip_select,
                                       .likelihood = skip_likelihood,
                                       .hyperprior = hyperprior,
                                       .prior_in_row = skip_prior_in_row,
                                       .propose = propose_along_ridge,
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
