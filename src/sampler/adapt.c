#include "sampler/adapt.h"

#include "math/scalar.h"

enum { SHORTEST_WINDOW = 8 };

warmup_phase warmup_phase_at(size_t iteration, size_t warmup) {
  const size_t done = iteration + 1;
  const size_t last_window_end = warmup - warmup / 4;
  size_t window_end = last_window_end;
  while (window_end > done) window_end /= 2;
  return (warmup_phase){
      .adapting = done <= warmup,
      .measuring = done <= last_window_end,
      .closes_window = done == window_end && done >= SHORTEST_WINDOW,
      .is_last = done == warmup,
  };
}

void moments_add(moments *self, double x, double gradient) {
  const double change = x - self->mean;
  const double gradient_change = gradient - self->gradient_mean;
  const double share = 1 / ++self->count;
  self->mean += share * change;
  self->gradient_mean += share * gradient_change;
  self->squares += (1 - share) * square(change);
  self->gradient_squares += (1 - share) * square(gradient_change);
}

double moments_scale(const moments *self, double fallback) {
  const double scale = sqrt(sqrt(self->squares / self->gradient_squares));
  return isfinite(scale) && scale > 0 ? scale : fallback;
}

step_tuner step_tuner_new(double step) {
  return (step_tuner){.anchor = log(2 * step), .mean_log_step = log(step)};
}

double step_tuner_next(step_tuner *self, double shortfall) {
  const double shrinkage = 0.1, delay = 10, decay = 0.75;
  self->count++;
  self->mean_shortfall +=
      (shortfall - self->mean_shortfall) / (self->count + delay);
  const double log_step =
      self->anchor - self->mean_shortfall * sqrt(self->count) / shrinkage;
  self->mean_log_step +=
      (log_step - self->mean_log_step) * pow(self->count, -decay);
  return exp(log_step);
}

double step_tuner_result(const step_tuner *self) {
  return exp(self->mean_log_step);
}
