#include "regression/search.h"

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

/* A column with less than this share of its squares left is spent. */
static const double SPENT = 1e-8;

/* Gram-Schmidt, done on the columns' products so that a step reads no row. */
typedef struct {
  const search_spec *spec;
  double **gram; /* its columns, worked out when first wanted */
  double *squares, *left, *along, *gain, *size;
  bool *entered;
  double **basis,
      *basis_at_row; /* x' q for each direction q, and q at the row */
  size_t directions;
} search;

static const double *gram_column(const search *self, size_t j) {
  const matrix *x = &self->spec->x;
  if (self->gram[j]) return self->gram[j];
  self->gram[j] = NEW(double, x->columns);
  for (size_t k = 0; k < x->columns; k++)
    self->gram[j][k] = kernels()->dot(column(x, j), column(x, k), x->rows);
  return self->gram[j];
}

/* A term's columns are scored one by one, which is near enough for the levels
 * of a factor. Each further column must earn its place. */
static size_t best_term(const search *self) {
  const search_spec *spec = self->spec;
  zero_vector(self->gain, spec->terms);
  for (size_t j = 0; j < spec->x.columns; j++) {
    if (self->left[j] > SPENT * self->squares[j])
      self->gain[spec->term[j]] += square(self->along[j]) / self->left[j];
  }
  size_t best = 0;
  double most = -1;
  for (size_t t = 0; t < spec->terms; t++) {
    const double gain =
        self->gain[t] * (self->size[t] > 2 ? 1 - 1 / self->size[t] : 1);
    if (self->entered[t] || gain <= most) continue;
    best = t;
    most = gain;
  }
  return best;
}

/* Returns the change in the row's fitted value. */
static double add_column(search *self, size_t j, size_t row) {
  const size_t count = self->spec->x.columns, at = self->directions++;
  if (!self->basis[at]) self->basis[at] = NEW(double, count);
  double *own = self->basis[at], at_row = column(&self->spec->x, j)[row];
  copy_vector(own, gram_column(self, j), count);
  for (size_t d = 0; d < at; d++) {
    kernels()->add_scaled(own, -self->basis[d][j], self->basis[d], count);
    at_row -= self->basis[d][j] * self->basis_at_row[d];
  }
  const double inverse = 1 / sqrt(self->left[j]),
               coefficient = self->along[j] * inverse;
  for (size_t k = 0; k < count; k++) {
    own[k] *= inverse;
    self->left[k] -= square(own[k]);
    self->along[k] -= coefficient * own[k];
  }
  self->basis_at_row[at] = at_row * inverse;
  return coefficient * self->basis_at_row[at];
}

static void search_one(search *self, const double *target, size_t row,
                       double *order, double *residuals) {
  const search_spec *spec = self->spec;
  const matrix *x = &spec->x;
  self->directions = 0;
  memset(self->entered, 0, spec->terms * sizeof(bool));
  copy_vector(self->left, self->squares, x->columns);
  for (size_t j = 0; j < x->columns; j++)
    self->along[j] = kernels()->dot(column(x, j), target, x->rows);
  residuals[0] = target[row];
  for (size_t step = 0; step < spec->steps; step++) {
    const size_t term = best_term(self);
    self->entered[term] = true;
    order[step] = (double)term + 1;
    residuals[step + 1] = residuals[step];
    for (size_t j = 0; j < x->columns; j++) {
      if ((size_t)spec->term[j] == term &&
          self->left[j] > SPENT * self->squares[j])
        residuals[step + 1] -= add_column(self, j, row);
    }
    check_interrupt();
  }
}

void search_forward(const search_spec *spec, double *order, double *residuals) {
  const matrix *x = &spec->x;
  const size_t count = x->columns;
  search self = {spec,
                 NEW(double *, count),
                 NEW(double, count),
                 NEW(double, count),
                 NEW(double, count),
                 NEW(double, spec->terms),
                 NEW(double, spec->terms),
                 NEW(bool, spec->terms),
                 NEW(double *, count),
                 NEW(double, count),
                 0};
  for (size_t j = 0; j < count; j++) {
    self.squares[j] = kernels()->dot(column(x, j), column(x, j), x->rows);
    self.size[spec->term[j]]++;
  }
  for (size_t t = 0; t < spec->targets.columns; t++)
    search_one(&self, column(&spec->targets, t), (size_t)spec->row[t],
               order + t * spec->steps, residuals + t * (spec->steps + 1));
}
