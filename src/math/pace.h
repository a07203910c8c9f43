#ifndef HMCFIT_MATH_PACE_H
#define HMCFIT_MATH_PACE_H

/* How quickly a series forgets its past. */
typedef struct {
  double count, last, mean, squares, jumps;
} pace;

static inline void pace_add(pace *self, double x) {
  if (self->count++ > 0) self->jumps += (x - self->last) * (x - self->last);
  self->last = x;
  const double change = x - self->mean;
  self->mean += change / self->count;
  self->squares += change * (x - self->mean);
}

/* Steps for one effective draw, were it autoregressive; 0 if it has not moved.
 */
static inline double pace_time(const pace *self) {
  return self->jumps > 0 ? 4 * self->squares / self->jumps - 1 : 0;
}

#endif
