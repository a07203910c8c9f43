#include "sampler/advi.h"

#include "math/kernels.h"
#include "math/scalar.h"

#include "runtime/host.h"
#include "sampler/adapt.h"

/* Adam climbs the evidence bound in rounds. When a round gains nothing the rate
 * is cut, and the answer is the mean over the last round. */
enum {
  RATE_CUTS = 3,
  MOST_ROUNDS = 60,
  SHORTEST_ROUND = 40,
  ROUND_WORK = 20000
};
static const double FIRST_RATE = 0.4, FIRST_SD = 0.1;

typedef struct {
  double value, momentum, size, sum;
} adam_state;

struct advi {
  const model *target;
  void *work;
  adam_state *mean, *log_sd;
  double *sd, *noise, *x, *gradient[2];
  double steps;
};

advi *advi_new(const model *target, void *work) {
  const size_t dim = target->dim;
  advi *self = NEW(advi, 1);
  *self = (advi){target,
                 work,
                 NEW(adam_state, dim),
                 NEW(adam_state, dim),
                 NEW(double, dim),
                 NEW(double, dim),
                 NEW(double, dim),
                 {NEW(double, dim), NEW(double, dim)},
                 0};
  return self;
}

static void adam_step(adam_state *self, double slope, double rate,
                      double memory) {
  self->momentum += 0.2 * (slope - self->momentum);
  self->size += memory * (square(slope) - self->size);
  self->value += rate * self->momentum / sqrt(self->size + 1e-300);
}

/* Mirrored noise cancels most of the noise in the mean's gradient. Returns the
 * bound, or NaN if the density is not finite there. */
static double probe(const advi *self, rng *random) {
  const size_t dim = self->target->dim;
  double bound = 0;
  for (size_t i = 0; i < dim; i++) {
    self->noise[i] = self->sd[i] * rng_normal(random);
    bound += self->log_sd[i].value;
  }
  for (int side = 0; side < 2; side++) {
    for (size_t i = 0; i < dim; i++) {
      self->x[i] =
          self->mean[i].value + (side ? -self->noise[i] : self->noise[i]);
    }
    double *gradient = self->gradient[side];
    bound += self->target->log_density(self->work, self->x, gradient) / 2;
    if (!isfinite(bound + kernels()->dot(gradient, gradient, dim))) return NAN;
  }
  return bound;
}

static double take_step(advi *self, rng *random, double rate) {
  const double bound = probe(self, random);
  const double memory = fmax(1 / ++self->steps, 0.05);
  /* Means move in sds, though faster at first, when they may be far out. */
  const double least_unit = FIRST_SD * square(rate / FIRST_RATE);
  for (size_t i = 0; i < self->target->dim; i++) {
    const double up = self->gradient[0][i], down = self->gradient[1][i];
    if (isnan(bound)) {
      self->log_sd[i].value -= rate;
    } else {
      adam_step(&self->mean[i], up + down,
                rate * fmax(self->sd[i], least_unit / 2), memory);
      adam_step(&self->log_sd[i], 1 + (up - down) * self->noise[i] / 2, rate,
                memory);
    }
    self->sd[i] = exp(self->log_sd[i].value);
    self->mean[i].sum += self->mean[i].value;
    self->log_sd[i].sum += self->log_sd[i].value;
  }
  return bound;
}

void advi_fit(advi *self, rng *random, const double *start) {
  const size_t dim = self->target->dim,
               length = larger(SHORTEST_ROUND, ROUND_WORK / (dim + 20));
  for (size_t i = 0; i < dim; i++) {
    self->mean[i].value = start[i];
    self->log_sd[i].value = log(self->sd[i] = FIRST_SD);
  }
  double before = -INFINITY, rate = FIRST_RATE;
  for (int round = 0, cuts = 0; round < MOST_ROUNDS && cuts <= RATE_CUTS;
       round++) {
    moments bounds = {0};
    for (size_t i = 0; i < dim; i++)
      self->mean[i].sum = self->log_sd[i].sum = 0;
    for (size_t step = 0; step < length && !stop_requested(); step++) {
      const double bound = take_step(self, random, rate);
      if (!isnan(bound)) moments_add(&bounds, bound, 0);
    }
    if (!(bounds.mean - before > sqrt(bounds.squares / bounds.count))) {
      rate /= 2.5;
      cuts++;
    }
    before = bounds.mean;
  }
  for (size_t i = 0; i < dim; i++) {
    self->mean[i].value = self->mean[i].sum / (double)length;
    self->sd[i] = exp(self->log_sd[i].sum / (double)length);
  }
}

double advi_draw(const advi *self, rng *random, double *x) {
  double squares = 0;
  for (size_t i = 0; i < self->target->dim; i++) {
    const double z = rng_normal(random);
    x[i] = self->mean[i].value + self->sd[i] * z;
    squares += square(z);
  }
  return -squares / 2;
}
