#include "mixture/labels.h"

#include <stdatomic.h>

#include "math/vector.h"
#include "posterior/relabel.h"
#include "runtime/host.h"

enum { MOST_PASSES = 100 };

/* Stephens's first target comes from one draw in this many. */
enum { SAMPLE_EVERY = 16 };

typedef struct {
  relabel_method method;
  size_t first_parameter;
  matrix target, parameters[PARTS];
  matcher *matchers[PARTS];
  int *permutations;
  atomic_bool changed;
  size_t every;
  /* A draw keeps its labels until the target's total drift has passed this. */
  double *safe_until, drift;
} relabelling;

static bool reads_rows(relabel_method method) {
  return method == STEPHENS || method == ECR;
}

static const matrix *describe_draw(const mixture_pass *pass, size_t draw,
                                   size_t worker) {
  const relabelling *self = pass->context;
  if (reads_rows(self->method)) {
    const matrix *responsibilities =
        &pass_view(pass, draw, worker)->responsibilities;
    if (self->method == ECR) harden(responsibilities);
    return responsibilities;
  }
  const matrix *own = &self->parameters[worker];
  for (size_t k = 0; k < own->columns; k++) {
    for (size_t i = 0; i < own->rows; i++) {
      const size_t variable = (self->first_parameter + i) * own->columns + k;
      column(own, k)[i] =
          pass->draws.values[variable * pass->draws.count + draw];
    }
  }
  return own;
}

/* For Stephens's method, the part's sums gain the change in the memberships. */
static void relabel_draw(const mixture_pass *pass, size_t draw, size_t part,
                         size_t worker) {
  relabelling *self = pass->context;
  if (draw % self->every > 0 || self->safe_until[draw] > self->drift) return;
  const matrix *own = describe_draw(pass, draw, worker);
  const size_t *label_in =
      match_labels(self->matchers[worker], own, &self->target);
  self->safe_until[draw] =
      self->drift + match_margin(self->matchers[worker], own->columns);
  for (size_t slot = 0; slot < own->columns; slot++) {
    int *held = self->permutations + slot * pass->draws.count + draw;
    const size_t before = (size_t)*held;
    *held = (int)label_in[slot] + 1;
    if (self->method != STEPHENS || before == label_in[slot] + 1) continue;
    if (!atomic_load(&self->changed)) atomic_store(&self->changed, true);
    double *sums = column(&pass->sums[part], slot);
    if (before > 0)
      kernels()->add_scaled(sums, -1, column(own, before - 1), own->rows);
    kernels()->add_scaled(sums, 1, column(own, label_in[slot]), own->rows);
  }
}

/* `from` is the pivot draw, or the sum of `draws` draws. */
static void aim_at(const mixture_pass *pass, const matrix *from, double draws) {
  const relabelling *self = pass->context;
  const matrix *target = &self->target;
  for (size_t k = 0; k < target->columns; k++) {
    copy_vector(column(target, k), column(from, k), target->rows);
    if (self->method == ORDERING) *column(target, k) = (double)k;
  }
  if (self->method == STEPHENS) take_mean_logs(target, draws);
  for (size_t k = 0; reads_rows(self->method) && k < target->columns; k++) {
    kernels()->multiply(column(target, k), 1, column(target, k),
                        pass->data->weight, target->stride);
  }
}

static void settle_stephens(mixture_pass *pass) {
  relabelling *self = pass->context;
  const matrix *target = &self->target,
               sums = matrix_new(target->rows, target->columns),
               last = matrix_new(target->rows, target->columns);
  const size_t size = target->stride * target->columns;
  self->every = SAMPLE_EVERY;
  for (int passes = 0; passes < MOST_PASSES; passes++, self->every = 1) {
    atomic_store(&self->changed, false);
    pass_run(pass);
    if (!atomic_load(&self->changed)) return;
    kernels()->add_scaled(sums.values, 1, pass->sums->values, size);
    copy_vector(last.values, target->values, size);
    const size_t labelled = (pass->draws.count + self->every - 1) / self->every;
    aim_at(pass, &sums, (double)labelled);
    self->drift += target_drift(&last, target);
  }
}

void find_permutations(mixture_pass *pass, relabel_method method, size_t pivot,
                       size_t by, int *permutations) {
  const mixture_spec *spec = &pass->data->spec;
  const size_t labels = spec->components,
               used = method == ORDERING ? 1 : spec->size + 1;
  relabelling self = {
      .method = method,
      .first_parameter = method == ORDERING ? by : 0,
      .target = matrix_new(reads_rows(method) ? spec->rows : used, labels),
      .every = 1,
      .safe_until = NEW(double, pass->draws.count),
      .permutations =
          memset(permutations, 0, pass->draws.count * labels * sizeof(int))};
  for (size_t t = 0; t < pass->threads; t++) {
    self.parameters[t] = matrix_new(used, labels);
    self.matchers[t] = matcher_new(labels);
  }
  pass->context = &self;
  pass->visit = relabel_draw;
  aim_at(pass, describe_draw(pass, pivot, 0), 1);
  (method == STEPHENS ? settle_stephens : pass_run)(pass);
  pass->context = NULL;
}

void permute_labels(const draws_view *from, size_t labels,
                    const int *permutations, double *to) {
  const double *values = from->values;
  for (size_t left = from->variables - 1; left > 0;
       left -= labels, values += labels * from->count) {
    for (size_t slot = 0, i = 0; slot < labels; slot++) {
      for (size_t draw = 0; draw < from->count; draw++, i++)
        *to++ = values[(size_t)permutations[i] * from->count + draw];
    }
    check_interrupt();
  }
  copy_vector(to, values, from->count);
}
