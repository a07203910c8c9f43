#include "skill/walk.h"

void declare_walk(judge *self) {
  small_set *block = &self->populations[0];
  self->drift = declare_scalar(self, "drift", NUMBER, 0, block);
  self->s_walk = declare_scalar(self, "s_walk", DISTANCE, log(0.04), block);
}

double step_prior(const prior_point *at, size_t n) {
  const judge *data = at->judge;
  const double gap = data->spec.gap[n],
               step = at->x[n] - at->x[n - 1] - gap * at->x[data->drift];
  const double pull = step / (gap * square(at->scale[data->s_walk]));
  at->gradient[n] -= pull;
  at->gradient[n - 1] += pull;
  at->gradient[data->drift] += pull * gap;
  at->gradient[data->s_walk] += pull * step - 1;
  return -pull * step / 2 - at->x[data->s_walk];
}

static void move_row(const judge *data, size_t n, double change, bool carries,
                     double *x) {
  const small_set *traits = &data->traits[USERS];
  for (size_t i = 0; i < (carries ? traits->count : 1); i++) {
    const size_t at = data->coordinate_of[traits->at[i] + n];
    if (data->kind[at] == LEVEL) x[at] += change;
  }
}

size_t end_of_user(const judge_spec *spec, size_t first) {
  size_t end = first + 1;
  while (end < spec->count[USERS] && spec->gap[end] > 0) end++;
  return end;
}

void shift_rows(const judge *data, size_t first, size_t end, double change,
                double *x) {
  for (size_t n = first; n < end; n++) move_row(data, n, change, true, x);
}

/* About each user's mean, what the trend leaves is multiplied. */
static double reshape(const judge *data, double log_factor, bool carries,
                      double *x) {
  const double *gap = data->spec.gap, growth = expm1(log_factor);
  double steps = 0;
  for (size_t first = 0, end; first < data->spec.count[USERS]; first = end) {
    double time = 0, times = 0, skills = x[first];
    end = end_of_user(&data->spec, first);
    for (size_t n = first + 1; n < end; n++) {
      times += time += gap[n];
      skills += x[n];
    }
    const double rows = (double)(end - first);
    time = -times / rows;
    for (size_t n = first; n < end; n++) {
      time += gap[n];
      move_row(data, n, growth * (x[n] - skills / rows - x[data->drift] * time),
               carries, x);
    }
    steps += rows - 1;
  }
  x[data->s_walk] += log_factor;
  return steps * log_factor;
}

double spread_steps(const judge *data, double log_factor, double *x) {
  return reshape(data, log_factor, false, x);
}

double spread_rows(const judge *data, double log_factor, double *x) {
  return reshape(data, log_factor, true, x);
}
