#include "exam/density.h"

#include "exam/kernels.h"
#include "math/scalar.h"
#include "runtime/host.h"

void *exam_work_new(const void *data) {
  const exam *own = data;
  const size_t items = own->spec.items + 16;
  exam_work *self = NEW(exam_work, 1);
  *self =
      (exam_work){.data = own,
                  .skills = NEW(float, own->spec.people + 16),
                  .slopes = NEW(float, items),
                  .intercepts = NEW(float, items),
                  .guesses = own->spec.has_guessing ? NEW(float, items) : NULL,
                  .moved = NEW(double, own->dim),
                  .unused_gradient = NEW(double, own->dim)};
  return self;
}

static size_t slope_of(const exam *data, size_t item) {
  return data->slope + (data->spec.is_common ? 0 : item);
}

void load_skills(void *work, const double *x) {
  const exam_work *self = work;
  for (size_t n = 0; n < self->data->spec.people; n++)
    self->skills[n] = (float)x[n];
}

void load_items(void *work, const double *x) {
  const exam_work *self = work;
  const exam *data = self->data;
  for (size_t j = 0; j < data->spec.items; j++) {
    self->slopes[j] = (float)x[slope_of(data, j)];
    self->intercepts[j] = (float)x[data->intercept + j];
    if (self->guesses) self->guesses[j] = (float)logistic(x[data->guess + j]);
  }
}

static double normal(const double *x, size_t at, double mean, double sd,
                     double *gradient) {
  const double z = (x[at] - mean) / sd;
  gradient[at] -= z / sd;
  return -z * z / 2;
}

/* `count` coordinates from `first`, with the mean and log sd at `population`.
 */
static double members(const double *x, size_t first, size_t count,
                      size_t population, double *gradient) {
  const double inverse = exp(-x[population + 1]);
  double squares = 0;
  for (size_t at = first; at < first + count; at++) {
    const double z = (x[at] - x[population]) * inverse;
    gradient[at] -= z * inverse;
    gradient[population] += z * inverse;
    squares += z * z;
  }
  gradient[population + 1] += squares - (double)count;
  return -squares / 2 - (double)count * x[population + 1];
}

static double own_priors(const exam *data, size_t first, size_t count,
                         const double *x, double *gradient) {
  double total =
      members(x, data->intercept + first, count, data->of_intercepts, gradient);
  if (!data->spec.is_common)
    total += members(x, data->slope + first, count, data->of_slopes, gradient);
  for (size_t j = first; data->spec.has_guessing && j < first + count; j++)
    total += normal(x, data->guess + j, -1.6, 0.6, gradient);
  if (data->spec.anchor < first || data->spec.anchor >= first + count)
    return total;
  /* A soft wall, since the whole scale could otherwise turn over.
   */
  const size_t anchor = slope_of(data, data->spec.anchor);
  gradient[anchor] += 40 * logistic(-40 * x[anchor]);
  return total - log1p_exp(-40 * x[anchor]);
}

static double population_priors(const exam *data, const double *x,
                                double *gradient) {
  const double total = normal(x, data->of_intercepts, 0, 2, gradient) +
                       normal(x, data->of_intercepts + 1, 0.5, 0.4, gradient);
  if (data->spec.is_common)
    return total + normal(x, data->slope, 1, 1, gradient);
  return total + normal(x, data->of_slopes, 1, 1, gradient) +
         normal(x, data->of_slopes + 1, 0, 0.25, gradient);
}

double item_priors(void *work, const double *x, double *gradient) {
  const exam *data = ((exam_work *)work)->data;
  return own_priors(data, 0, data->spec.items, x, gradient) +
         population_priors(data, x, gradient);
}

double skill_priors(const exam *data, const double *x, double *gradient) {
  double total = 0;
  for (size_t n = 0; n < data->spec.people; n++)
    total += normal(x, n, 0, 1, gradient);
  return total;
}

double person_density(void *work, const double *x, double *gradient) {
  const exam_work *self = work;
  const size_t n = self->selected, items = self->data->spec.items;
  const answer_sum sum = exam_kernels()->sum_answers(
      &(answer_row){items, self->data->by_person + n * items, self->slopes,
                    self->intercepts, self->guesses, (float)x[n], 0, 0});
  gradient[n] += sum.by_factor;
  return sum.value + normal(x, n, 0, 1, gradient);
}

static double item_likelihood(const exam_work *self, size_t j, const double *x,
                              double *gradient) {
  const exam *data = self->data;
  const size_t people = data->spec.people;
  const double guess =
      data->spec.has_guessing ? logistic(x[data->guess + j]) : 0;
  const answer_sum sum = exam_kernels()->sum_answers(
      &(answer_row){people, data->by_item + j * people, self->skills, NULL,
                    NULL, (float)x[slope_of(data, j)],
                    (float)x[data->intercept + j], (float)guess});
  gradient[slope_of(data, j)] += sum.by_factor;
  gradient[data->intercept + j] += sum.by_offset;
  if (data->spec.has_guessing)
    gradient[data->guess + j] += sum.by_guess * guess * (1 - guess);
  return sum.value;
}

double item_density(void *work, const double *x, double *gradient) {
  const exam_work *self = work;
  return item_likelihood(self, self->selected, x, gradient) +
         own_priors(self->data, self->selected, 1, x, gradient);
}

double items_density(void *work, const double *x, double *gradient) {
  const exam_work *self = work;
  double total = item_priors(work, x, gradient);
  for (size_t j = 0; j < self->data->spec.items; j++)
    total += item_likelihood(self, j, x, gradient);
  return total;
}
