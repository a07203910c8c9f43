#include "mixture/pass.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/components.h"
#include "runtime/host.h"

mixture_pass pass_new(const mixture_spec *spec, draws_view draws,
                      size_t threads) {
  mixture_pass self = {.data = mixture_rows_new(spec, 1),
                       .draws = draws,
                       .threads = smaller(threads, PARTS),
                       .views = NEW(mixture_view, PARTS),
                       .sums = NEW(matrix, PARTS)};
  for (size_t t = 0; t < self.threads; t++)
    self.views[t] = mixture_view_new(self.data);
  for (size_t p = 0; p < PARTS; p++)
    self.sums[p] = matrix_new(spec->rows, spec->components);
  return self;
}

static void visit_part(void *context, size_t part, size_t worker) {
  const mixture_pass *self = context;
  const size_t count = self->draws.count, end = (part + 1) * count / PARTS;
  matrix_zero(&self->sums[part]);
  for (size_t draw = part * count / PARTS; draw < end && !stop_requested();
       draw++)
    self->visit(self, draw, part, worker);
}

void pass_run(mixture_pass *self) {
  run_tasks(visit_part, NULL, self, PARTS, self->threads);
  for (size_t p = 1; p < PARTS; p++) {
    kernels()->add_scaled(self->sums->values, 1, self->sums[p].values,
                          self->sums->stride * self->sums->columns);
  }
}

const mixture_view *pass_view(const mixture_pass *self, size_t draw,
                              size_t worker) {
  const mixture_view *view = &self->views[worker];
  read_outputs(view, self->draws.values + draw, self->draws.count);
  find_responsibilities(view);
  return view;
}

static void store_responsibilities(const mixture_pass *self, size_t draw,
                                   size_t part, size_t worker) {
  (void)part;
  const matrix *own = &pass_view(self, draw, worker)->responsibilities;
  double *out = (double *)self->context + draw;
  for (size_t k = 0; k < own->columns; k++) {
    for (size_t n = 0; n < own->rows; n++)
      out[(k * own->rows + n) * self->draws.count] = column(own, k)[n];
  }
}

static void store_log_likelihood(const mixture_pass *self, size_t draw,
                                 size_t part, size_t worker) {
  (void)part;
  const mixture_view *view = pass_view(self, draw, worker);
  double *out = (double *)self->context + draw;
  for (size_t n = 0; n < view->responsibilities.rows; n++)
    out[n * self->draws.count] = row_log_likelihood(view, n);
}

static void sum_responsibilities(const mixture_pass *self, size_t draw,
                                 size_t part, size_t worker) {
  const matrix *own = &pass_view(self, draw, worker)->responsibilities;
  for (size_t k = 0; k < own->columns; k++) {
    kernels()->add_scaled(column(&self->sums[part], k),
                          1 / (double)self->draws.count, column(own, k),
                          own->rows);
  }
}

void pass_responsibilities(mixture_pass *self, double *out) {
  self->visit = store_responsibilities;
  self->context = out;
  pass_run(self);
}

void pass_log_likelihoods(mixture_pass *self, double *out) {
  self->visit = store_log_likelihood;
  self->context = out;
  pass_run(self);
}

void pass_mean_responsibilities(mixture_pass *self, double *out) {
  const matrix *sums = self->sums;
  self->visit = sum_responsibilities;
  pass_run(self);
  for (size_t k = 0; k < sums->columns; k++)
    copy_vector(out + k * sums->rows, column(sums, k), sums->rows);
}
