#include "skill/interests.h"

#include "math/kernels.h"
#include "math/vector.h"
#include "runtime/host.h"

enum {
  HELD_OUT = 10,
  TRAINING_STEPS = 70,
  FINAL_STEPS = 10,
  MATCHING_STEPS = 30,
  BALANCING_STEPS = 3
};

/* Each mix is shrunk towards the shares by this many cells an interest. */
static const double PRIOR_CELLS = 0.3;

typedef struct {
  const interest_spec *spec;
  double *mix[SIDES], *sums[SIDES], *size[SIDES];
  double *share, *band_sums;
} interest_fit;

static interest_fit fit_new(const interest_spec *spec, double *users,
                            double *problems) {
  interest_fit self = {.spec = spec,
                       .mix = {users, problems},
                       .share = NEW(double, spec->interests),
                       .band_sums = NEW(double, spec->bands * spec->interests)};
  for (int side = 0; side < SIDES; side++) {
    self.sums[side] = NEW(double, spec->count[side] * spec->interests);
    self.size[side] = NEW(double, spec->count[side]);
    for (size_t cell = 0; cell < spec->cells; cell++)
      self.size[side][spec->member[side][cell]]++;
  }
  for (size_t k = 0; k < spec->interests; k++)
    self.share[k] = 1 / (double)spec->interests;
  return self;
}

/* Sums each member's partners' mixes over the cell's exposure. Returns the mean
 * log exposure of the cells held out, if any are. */
static double expect(const interest_fit *self, bool holds_out) {
  const interest_spec *spec = self->spec;
  const size_t size = spec->interests;
  double gain = 0;
  for (int side = 0; side < SIDES; side++)
    zero_vector(self->sums[side], spec->count[side] * size);
  for (size_t cell = 0; cell < spec->cells; cell++) {
    const size_t user = (size_t)spec->member[USERS][cell] * size,
                 problem = (size_t)spec->member[PROBLEMS][cell] * size;
    const double exposure = kernels()->dot(self->mix[USERS] + user,
                                           self->mix[PROBLEMS] + problem, size);
    if (holds_out && cell % HELD_OUT == 0) {
      gain += log(exposure);
      continue;
    }
    kernels()->add_scaled(self->sums[USERS] + user, 1 / exposure,
                          self->mix[PROBLEMS] + problem, size);
    kernels()->add_scaled(self->sums[PROBLEMS] + problem, 1 / exposure,
                          self->mix[USERS] + user, size);
  }
  check_interrupt();
  return gain * HELD_OUT / (double)spec->cells;
}

static void normalise(double *mix, size_t size) {
  double total = 0;
  for (size_t k = 0; k < size; k++) total += mix[k];
  for (size_t k = 0; k < size; k++) mix[k] *= 1 / total;
}

static void maximise(const interest_fit *self, int side) {
  const size_t size = self->spec->interests;
  for (size_t i = 0; i < self->spec->count[side] * size; i += size) {
    double *mix = self->mix[side] + i;
    for (size_t k = 0; k < size; k++)
      mix[k] = mix[k] * self->sums[side][i + k] +
               PRIOR_CELLS * (double)size * self->share[k];
    normalise(mix, size);
  }
}

static void sum_bands(const interest_fit *self) {
  const interest_spec *spec = self->spec;
  const size_t size = spec->interests;
  for (size_t i = 0; i < spec->bands * size; i++) self->band_sums[i] = 1e-9;
  for (size_t i = 0; i < spec->count[PROBLEMS]; i++)
    kernels()->add_scaled(self->band_sums + (size_t)spec->band[i] * size,
                          self->size[PROBLEMS][i],
                          self->mix[PROBLEMS] + i * size, size);
}

static void find_shares(const interest_fit *self) {
  const size_t size = self->spec->interests;
  sum_bands(self);
  zero_vector(self->share, size);
  for (size_t b = 0; b < self->spec->bands; b++)
    kernels()->add_scaled(self->share, 1, self->band_sums + b * size, size);
  normalise(self->share, size);
}

/* Iterative proportional fitting, towards the same mix in every band. */
static void balance(const interest_fit *self, int steps) {
  const interest_spec *spec = self->spec;
  const size_t size = spec->interests;
  while (steps-- > 0) {
    sum_bands(self);
    for (size_t i = 0; i < spec->bands * size; i++)
      self->band_sums[i] = self->share[i % size] / self->band_sums[i];
    for (size_t i = 0; i < spec->count[PROBLEMS]; i++) {
      double *mix = self->mix[PROBLEMS] + i * size;
      for (size_t k = 0; k < size; k++)
        mix[k] *= self->band_sums[(size_t)spec->band[i] * size + k];
      normalise(mix, size);
    }
  }
}

static void step(const interest_fit *self, int balancing_steps) {
  const size_t size = self->spec->interests;
  for (int side = 0; side < SIDES; side++) maximise(self, side);
  find_shares(self);
  balance(self, balancing_steps);
  for (size_t i = 0; i < self->spec->count[PROBLEMS] * size; i += size) {
    for (size_t k = 0; k < size; k++)
      self->mix[PROBLEMS][i + k] /= self->share[k];
  }
}

double find_interests(const interest_spec *spec, double *const *mix) {
  const interest_fit self = fit_new(spec, mix[USERS], mix[PROBLEMS]);
  rng random = rng_new(0, 0);
  for (int side = 0; side < SIDES; side++) {
    for (size_t i = 0; i < spec->count[side] * spec->interests; i++)
      mix[side][i] = exp(rng_normal(&random));
  }
  double gain = 0;
  for (int done = 0; done < TRAINING_STEPS + FINAL_STEPS; done++) {
    const double found = expect(&self, done <= TRAINING_STEPS);
    if (done == TRAINING_STEPS) gain = found;
    step(&self, done + 1 < TRAINING_STEPS + FINAL_STEPS ? BALANCING_STEPS
                                                        : 10 * BALANCING_STEPS);
  }
  return gain;
}

void match_interests(const interest_spec *spec, const double *problems,
                     const double *share, double *users) {
  const interest_fit self = fit_new(spec, users, (double *)problems);
  copy_vector(self.share, share, spec->interests);
  for (size_t n = 0; n < spec->count[USERS]; n++)
    copy_vector(users + n * spec->interests, share, spec->interests);
  for (int done = 0; done < MATCHING_STEPS; done++) {
    expect(&self, false);
    maximise(&self, USERS);
  }
}
