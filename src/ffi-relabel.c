#include <string.h>

#include "ffi-mixture.h"
#include "math/vector.h"
#include "posterior/relabel.h"

typedef enum { STEPHENS, ECR, PRA, ORDERING, METHODS } relabel_method;

enum { MOST_PASSES = 100 };

typedef struct {
  relabel_method method;
  size_t first_parameter;
  matrix target, parameters[PARTS];
  matcher *matchers[PARTS];
  int *permutations; /* draws by slots, counting labels from 1 */
  atomic_bool changed;
} relabelling;

static const matrix *describe_draw(const mixture_pass *pass, size_t draw,
                                   size_t worker) {
  const relabelling *self = pass->context;
  if (self->method <= ECR) {
    const matrix *shares = &pass_view(pass, draw, worker)->shares;
    if (self->method == ECR) harden(shares);
    return shares;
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

static void relabel_draw(const mixture_pass *pass, size_t draw, size_t part,
                         size_t worker) {
  relabelling *self = pass->context;
  const matrix *own = describe_draw(pass, draw, worker);
  const size_t *label_in =
      match_labels(self->matchers[worker], own, &self->target);
  for (size_t slot = 0; slot < own->columns; slot++) {
    int *held = self->permutations + slot * pass->draws.count + draw;
    if (*held != (int)label_in[slot] + 1 && !atomic_load(&self->changed)) {
      atomic_store(&self->changed, true);
    }
    *held = (int)label_in[slot] + 1;
    if (self->method != STEPHENS) continue;
    kernels->add_scaled(column(&pass->sums[part], slot), 1,
                        column(own, label_in[slot]), own->rows);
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
  for (size_t k = 0; self->method <= ECR && k < target->columns; k++) {
    kernels->multiply(column(target, k), 1, column(target, k),
                      pass->data->weight, target->stride);
  }
}

/* Row t has the old label that moves to each slot in draw t. */
SEXP ffi_relabel(SEXP spec, SEXP draws, SEXP options) {
  mixture_pass pass = pass_new(spec, draws, options);
  const size_t labels = pass.data->spec.components;
  const size_t parameters = component_size(&pass.data->spec) + 1;
  const size_t pivot =
      (size_t)*index_field(options, "pivot", 1, pass.draws.count);
  relabelling self = {
      .method = (relabel_method)*index_field(options, "method", 1, METHODS)};
  const size_t used = self.method == ORDERING ? 1 : parameters;
  if (self.method == ORDERING) {
    self.first_parameter = (size_t)*index_field(options, "by", 1, parameters);
  }
  self.target =
      matrix_new(self.method <= ECR ? pass.data->spec.rows : used, labels);
  for (size_t t = 0; t < pass.threads; t++) {
    self.parameters[t] = matrix_new(used, labels);
    self.matchers[t] = matcher_new(labels);
  }
  SEXP result =
      PROTECT(Rf_allocMatrix(INTSXP, (int)pass.draws.count, (int)labels));
  self.permutations =
      memset(INTEGER(result), 0, length_of(result) * sizeof(int));
  pass.context = &self;
  pass.visit = relabel_draw;
  aim_at(&pass, describe_draw(&pass, pivot, 0), 1);
  for (int passes = 0; passes < MOST_PASSES; passes++) {
    atomic_store(&self.changed, false);
    pass_run(&pass);
    if (self.method != STEPHENS || !atomic_load(&self.changed)) break;
    aim_at(&pass, pass.sums, (double)pass.draws.count);
  }
  UNPROTECT(1);
  return result;
}

/* The draws with each one's labels in the order of its row of `permutations`.
 * Variables come in slices of one a label, and the last has no label. */
SEXP ffi_permute_labels(SEXP draws, SEXP options) {
  const draws_view from = view_draws(draws);
  const size_t labels = count_field(options, "k"), slice = labels * from.count;
  require(labels > 0 && from.variables % labels == 1 % labels, "draws");
  const int *label = index_field(options, "permutations", slice, labels);
  SEXP result = PROTECT(
      new_array((size_t[]){from.iterations, from.chains, from.variables}, 3));
  double *to = REAL(result);
  const double *values = from.values;
  for (size_t left = from.variables - 1; left > 0;
       left -= labels, values += slice) {
    for (size_t slot = 0, i = 0; slot < labels; slot++) {
      for (size_t draw = 0; draw < from.count; draw++, i++)
        *to++ = values[(size_t)label[i] * from.count + draw];
    }
  }
  copy_vector(to, values, from.count);
  Rf_setAttrib(result, R_DimNamesSymbol, Rf_getAttrib(draws, R_DimNamesSymbol));
  UNPROTECT(1);
  return result;
}
