#include "exam/exam.h"

#include "exam/moves.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

static const exam *exam_of(const void *work) {
  return ((const exam_work *)work)->data;
}

static double log_density(void *work, const double *x, double *gradient) {
  exam_work *self = work;
  zero_vector(gradient, self->data->dim);
  load_skills(work, x);
  load_items(work, x);
  for (self->selected = 0; self->selected < self->data->spec.people;
       self->selected++)
    person_density(work, x, gradient);
  return items_density(work, x, gradient) +
         skill_priors(self->data, x, self->unused_gradient);
}

static double log_density_alone(void *work, const double *x) {
  const exam_work *self = work;
  load_skills(work, x);
  return items_density(work, x, self->unused_gradient) +
         skill_priors(self->data, x, self->unused_gradient);
}

static void constrain(void *work, const double *x, double *outputs) {
  const exam *data = exam_of(work);
  copy_vector(outputs, x, data->dim);
  for (size_t at = data->guess; at < data->of_intercepts; at++)
    outputs[at] = logistic(x[at]);
  for (size_t at = data->of_intercepts + 1; at < data->dim; at += 2)
    outputs[at] = exp(x[at]);
}

static const char *unconstrain(void *work, const double *outputs, double *x) {
  const exam *data = exam_of(work);
  copy_vector(x, outputs, data->dim);
  for (size_t at = data->guess; at < data->of_intercepts; at++)
    x[at] = x[at] < 0 || x[at] > 1 ? INFINITY : log(x[at]) - log1p(-x[at]);
  for (size_t at = data->of_intercepts + 1; at < data->dim; at += 2)
    x[at] = x[at] < 0 ? -INFINITY : log(x[at]);
  return NULL;
}

static double log_jacobian(void *work, const double *x, double *gradient) {
  const exam *data = exam_of(work);
  double total = 0;
  zero_vector(gradient, data->dim);
  for (size_t at = data->guess; at < data->of_intercepts; at++) {
    total += x[at] - 2 * log1p_exp(x[at]);
    gradient[at] = 1 - 2 * logistic(x[at]);
  }
  for (size_t at = data->of_intercepts + 1; at < data->dim; at += 2) {
    total += x[at];
    gradient[at] = 1;
  }
  return total;
}

static void start(void *work, rng *random, double *x) {
  const exam *data = exam_of(work);
  for (size_t at = 0; at < data->dim; at++) x[at] = 0.3 * rng_normal(random);
  for (size_t n = 0; n < data->spec.people; n++)
    x[n] += data->spec.skill_guess[n];
  for (size_t at = data->slope; at < data->intercept; at++) x[at] += 1;
  for (size_t at = data->guess; at < data->of_intercepts; at++) x[at] -= 1.6;
}

static size_t select_person(void *work, size_t block, size_t *coordinates) {
  coordinates[0] = ((exam_work *)work)->selected = block;
  return 1;
}

static size_t select_item(void *work, size_t block, size_t *coordinates) {
  const exam *data = exam_of(work);
  size_t count = 0;
  ((exam_work *)work)->selected = block;
  coordinates[count++] = data->intercept + block;
  if (!data->spec.is_common) coordinates[count++] = data->slope + block;
  if (data->spec.has_guessing) coordinates[count++] = data->guess + block;
  return count;
}

static size_t select_populations(void *work, size_t block,
                                 size_t *coordinates) {
  (void)block;
  const exam *data = exam_of(work);
  for (size_t at = data->of_intercepts; at < data->dim; at++)
    coordinates[at - data->of_intercepts] = at;
  return data->dim - data->of_intercepts;
}

static size_t select_slope(void *work, size_t block, size_t *coordinates) {
  coordinates[0] = exam_of(work)->slope + block;
  return 1;
}

static exam *exam_new(const exam_spec *spec, parameter_list *list) {
  const size_t people = spec->people, items = spec->items;
  float *by_person = NEW(float, (people * items) + 16),
        *by_item = NEW(float, (people * items) + 16);
  for (size_t j = 0; j < items; j++) {
    check_interrupt();
    for (size_t n = 0; n < people; n++)
      by_person[n * items + j] = by_item[j * people + n] =
          (float)spec->sign[j * people + n];
  }
  exam *self = NEW(exam, 1);
  *self = (exam){.spec = *spec, .by_person = by_person, .by_item = by_item};
  add_parameter(list, (parameter){"pf", 1, {people}});
  self->slope = add_parameter(
      list, (parameter){"discrimination", !spec->is_common, {items}});
  self->intercept = add_parameter(list, (parameter){"intercept", 1, {items}});
  self->guess = list->outputs;
  if (spec->has_guessing) add_parameter(list, (parameter){"guess", 1, {items}});
  self->of_intercepts =
      add_parameter(list, (parameter){.name = "mu_intercept"});
  self->of_slopes = add_parameter(list, (parameter){.name = "s_intercept"}) + 1;
  if (!spec->is_common) {
    add_parameter(list, (parameter){.name = "mu_discrimination"});
    add_parameter(list, (parameter){.name = "s_discrimination"});
  }
  self->dim = list->outputs;
  return self;
}

model exam_model(const exam_spec *spec) {
  parameter_list parameters = {0};
  const exam *data = exam_new(spec, &parameters);
  block_group *groups = NEW(block_group, 4);
  groups[0] = (block_group){.count = spec->people,
                            .begin = load_items,
                            .select = select_person,
                            .density = person_density};
  groups[1] = (block_group){.count = spec->items,
                            .begin = load_skills,
                            .select = select_item,
                            .density = item_density};
  groups[2] = (block_group){.count = 1,
                            .before = move_scale,
                            .select = select_populations,
                            .density = item_priors};
  groups[3] = (block_group){.count = 1,
                            .begin = load_skills,
                            .select = select_slope,
                            .density = items_density};
  return (model){.dim = data->dim,
                 .parameters = parameters,
                 .data = data,
                 .new_work = exam_work_new,
                 .constrain = constrain,
                 .unconstrain = unconstrain,
                 .log_jacobian = log_jacobian,
                 .log_density = log_density,
                 .log_density_alone = log_density_alone,
                 .start = start,
                 .groups = groups,
                 .group_count = spec->is_common ? 4 : 3,
                 .sweep_work = 200 * (double)data->dim +
                               4 * (double)spec->people * (double)spec->items +
                               5000};
}
