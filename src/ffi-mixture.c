#include "ffi-mixture.h"

#include <string.h>

#include "math/scalar.h"
#include "math/vector.h"

static mixture_spec unpack_spec(SEXP list) {
  mixture_spec spec = {.poisson = flag_field(list, "poisson"),
                       .components = count_field(list, "k"),
                       .rows = length_of(field(list, "weight")),
                       .features = length_of(field(list, "prior"))};
  require(spec.components > 0 && spec.rows > 0 && spec.features >= 3 &&
              (!spec.poisson || spec.features == 3),
          "data");
  spec.values = real_field(list, "values", spec.rows * (spec.features - 1));
  spec.weight = real_field(list, "weight", spec.rows);
  spec.prior = real_field(list, "prior", spec.features);
  return spec;
}

model unpack_mixture(SEXP list) {
  const mixture_spec spec = unpack_spec(list);
  return mixture_model(&spec);
}

mixture_pass pass_new(SEXP list, SEXP draws, SEXP options) {
  const mixture_spec spec = unpack_spec(list);
  mixture_pass self = {
      .data = mixture_rows_new(&spec, 1),
      .draws = view_draws(draws),
      .threads = larger(1, smaller(count_field(options, "cores"), PARTS)),
      .views = NEW(mixture_view, PARTS),
      .sums = NEW(matrix, PARTS)};
  require(self.draws.variables >= spec.components * (component_size(&spec) + 1),
          "draws");
  for (size_t t = 0; t < self.threads; t++)
    self.views[t] = mixture_view_new(self.data);
  for (size_t p = 0; p < PARTS; p++)
    self.sums[p] = matrix_new(spec.rows, spec.components);
  return self;
}

static void visit_part(void *context, size_t part, size_t worker,
                       const atomic_bool *stop) {
  const mixture_pass *self = context;
  const size_t count = self->draws.count, end = (part + 1) * count / PARTS;
  matrix_zero(&self->sums[part]);
  for (size_t draw = part * count / PARTS; draw < end && !atomic_load(stop);
       draw++) {
    self->visit(self, draw, part, worker);
  }
}

void pass_run(mixture_pass *self) {
  run_tasks(visit_part, NULL, self, PARTS, self->threads);
  for (size_t p = 1; p < PARTS; p++) {
    kernels->add_scaled(self->sums->values, 1, self->sums[p].values,
                        self->sums->stride * self->sums->columns);
  }
}

const mixture_view *pass_view(const mixture_pass *self, size_t draw,
                              size_t worker) {
  const mixture_view *view = &self->views[worker];
  read_outputs(view, self->draws.values + draw, self->draws.count);
  find_shares(view);
  return view;
}

static void store_shares(const mixture_pass *self, size_t draw, size_t part,
                         size_t worker) {
  (void)part;
  const matrix *shares = &pass_view(self, draw, worker)->shares;
  double *out = (double *)self->context + draw;
  for (size_t k = 0; k < shares->columns; k++) {
    for (size_t n = 0; n < shares->rows; n++) {
      out[(k * shares->rows + n) * self->draws.count] = column(shares, k)[n];
    }
  }
}

static void store_log_likelihood(const mixture_pass *self, size_t draw,
                                 size_t part, size_t worker) {
  (void)part;
  const mixture_view *view = pass_view(self, draw, worker);
  double *out = (double *)self->context + draw;
  for (size_t n = 0; n < view->shares.rows; n++) {
    out[n * self->draws.count] = row_log_likelihood(view, n);
  }
}

static void sum_shares(const mixture_pass *self, size_t draw, size_t part,
                       size_t worker) {
  const matrix *shares = &pass_view(self, draw, worker)->shares;
  for (size_t k = 0; k < shares->columns; k++) {
    kernels->add_scaled(column(&self->sums[part], k),
                        1 / (double)self->draws.count, column(shares, k),
                        shares->rows);
  }
}

/* Each row's `what`: "shares" or "log_lik" in every draw, or its "mean" shares.
 */
SEXP ffi_mixture_rows(SEXP spec, SEXP draws, SEXP options) {
  mixture_pass pass = pass_new(spec, draws, options);
  const char *what = text_field(options, "what");
  const size_t rows = pass.data->spec.rows,
               components = pass.data->spec.components;
  const bool mean = strcmp(what, "mean") == 0,
             shares = strcmp(what, "shares") == 0;
  const size_t dims[] = {mean ? rows : pass.draws.count,
                         mean ? components : rows * (shares ? components : 1)};
  SEXP result = PROTECT(new_array(dims, 2));
  double *out = pass.context = REAL(result);
  pass.visit = mean ? sum_shares : shares ? store_shares : store_log_likelihood;
  pass_run(&pass);
  for (size_t k = 0; mean && k < components; k++) {
    copy_vector(out + k * rows, column(pass.sums, k), rows);
  }
  UNPROTECT(1);
  return result;
}
