#ifndef HMCFIT_SAMPLER_AUTOCORRELATION_H
#define HMCFIT_SAMPLER_AUTOCORRELATION_H

/* A running estimate of how quickly a series forgets its past. */
typedef struct {
  double count, last, mean, squares, jumps;
} autocorrelation;

static inline void autocorrelation_add(autocorrelation *self, double x) {
  if (self->count++ > 0) self->jumps += (x - self->last) * (x - self->last);
  self->last = x;
  const double change = x - self->mean;
  self->mean += change / self->count;
  self->squares += change * (x - self->mean);
}

/* Steps for one effective draw, were it autoregressive; 0 if it has not moved.
 */
static inline double autocorrelation_time(const autocorrelation *self) {
  return self->jumps > 0 ? 4 * self->squares / self->jumps - 1 : 0;
}

#endif
