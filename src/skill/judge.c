#include "skill/judge.h"

#include "runtime/host.h"

static size_t declare(judge *self, parameter next, quantity kind,
                      const double *guess, const bool *is_fixed) {
  const size_t first = add_parameter(&self->parameters, next);
  for (size_t i = 0; first + i < self->parameters.outputs; i++) {
    if (is_fixed && is_fixed[i]) {
      self->coordinate_of[first + i] = NO_COORDINATE;
      self->fixed[first + i] = guess[i];
      continue;
    }
    self->kind[self->dim] = kind;
    self->guess[self->dim] = guess[i];
    self->coordinate_of[first + i] = self->dim++;
  }
  return first;
}

size_t declare_trait(judge *self, int side, const char *name, quantity kind,
                     const double *guess, const bool *is_fixed) {
  small_set *traits = &self->traits[side];
  return traits->at[traits->count++] =
             declare(self, (parameter){name, 1, {self->spec.count[side]}}, kind,
                     guess, is_fixed);
}

size_t declare_scalar(judge *self, const char *name, quantity kind,
                      double guess, small_set *block) {
  declare(self, (parameter){name, 0, {0}}, kind, &guess, NULL);
  return block->at[block->count++] = self->dim - 1;
}

judge *judge_new(const judge_spec *spec) {
  const size_t problems = spec->count[PROBLEMS];
  const size_t room =
      MAX_BLOCK_DIM * (spec->count[USERS] + problems) + MAX_PARAMETERS;
  judge *self = NEW(judge, 1);
  *self = (judge){.spec = *spec,
                  .coordinate_of = NEW(size_t, room),
                  .fixed = NEW(double, room),
                  .kind = NEW(quantity, room),
                  .guess = NEW(double, room)};
  bool *is_exact = NEW(bool, problems);
  for (size_t q = 0; q < problems; q++) is_exact[q] = spec->label_sd[q] == 0;
  declare_trait(self, USERS, "pf", LEVEL, spec->level_guess[USERS], NULL);
  self->difficulty = declare_trait(self, PROBLEMS, "d_true", LEVEL,
                                   spec->level_guess[PROBLEMS], is_exact);
  return self;
}

void declare_populations(judge *self) {
  const size_t *count = self->spec.count;
  small_set *block = &self->populations[self->population_count++];
  double mean = 0;
  for (size_t n = 0; n < count[USERS]; n++)
    mean += self->guess[n] / (double)count[USERS];
  self->mu_pf = declare_scalar(self, "mu_pf", LEVEL, mean, block);
  self->s_pf = declare_scalar(self, "s_pf", DISTANCE, log(0.25), block);
  if (!self->spec.own_sigmas) {
    self->sigma = self->usual_sigma =
        declare_scalar(self, "sigma", DISTANCE, log(0.1), &self->shared);
    return;
  }
  double *guess = NEW(double, count[PROBLEMS]);
  for (size_t q = 0; q < count[PROBLEMS]; q++) guess[q] = log(0.1);
  self->sigma = self->coordinate_of[declare_trait(self, PROBLEMS, "sigma",
                                                  DISTANCE, guess, NULL)];
  block = &self->populations[self->population_count++];
  self->usual_sigma = declare_scalar(self, "sigma0", DISTANCE, log(0.1), block);
  self->s_sigma = declare_scalar(self, "s_sigma", POSITIVE, log(0.3), block);
}

double constrained(const judge *self, quantity kind, double x) {
  if (kind == LEVEL) return self->spec.origin + x;
  if (kind == CHANCE) return logistic(x);
  return is_logged(kind) ? exp(x) : x;
}

void judge_constrain(const judge *self, const double *x, double *outputs) {
  for (size_t i = 0; i < self->parameters.outputs; i++) {
    const size_t at = self->coordinate_of[i];
    /* Only levels are fixed at a finite value. */
    const quantity kind = at == NO_COORDINATE ? LEVEL : self->kind[at];
    outputs[i] = constrained(self, kind, output_value(self, i, x));
  }
}

void judge_unconstrain(const judge *self, const double *outputs, size_t stride,
                       double *x) {
  for (size_t i = 0; i < self->parameters.outputs; i++) {
    const size_t at = self->coordinate_of[i];
    if (at == NO_COORDINATE) continue;
    const quantity kind = self->kind[at];
    const double value = outputs[i * stride];
    x[at] = kind == LEVEL     ? value - self->spec.origin
            : kind == CHANCE  ? log_in_range(value / (1 - value))
            : is_logged(kind) ? log_in_range(value)
                              : value;
  }
}

double judge_log_jacobian(const judge *self, const double *x,
                          double *gradient) {
  double total = 0;
  for (size_t i = 0; i < self->dim; i++) {
    gradient[i] = is_logged(self->kind[i]);
    total += gradient[i] * x[i];
    if (self->kind[i] != CHANCE) continue;
    total += x[i] - 2 * log1p_exp(x[i]);
    gradient[i] = -tanh(x[i] / 2);
  }
  return total;
}
