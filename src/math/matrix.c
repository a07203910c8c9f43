#include "math/matrix.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

matrix matrix_new(size_t rows, size_t columns) {
  return (matrix){NEW(double, padded(rows) * padded(columns)), rows, columns,
                  padded(rows)};
}

matrix matrix_from(const double *values, size_t rows, size_t columns) {
  const matrix self = matrix_new(rows, columns);
  for (size_t j = 0; j < columns; j++) {
    copy_vector(column(&self, j), values + j * rows, rows);
  }
  return self;
}

void matrix_zero(const matrix *self) {
  zero_vector(self->values, self->stride * padded(self->columns));
}

void solve_lower(const matrix *factor, double *x) {
  for (size_t j = 0; j < factor->rows; j++) {
    const double *below = column(factor, j) + j;
    x[j] /= below[0];
    kernels()->add_scaled(x + j + 1, -x[j], below + 1, factor->rows - j - 1);
  }
}

void solve_upper(const matrix *factor, double *x) {
  for (size_t j = factor->rows; j-- > 0;) {
    const double *below = column(factor, j) + j;
    x[j] -= kernels()->dot(below + 1, x + j + 1, factor->rows - j - 1);
    x[j] /= below[0];
  }
}

double half_log_determinant(const matrix *factor) {
  log_sum sum = {0, 1};
  for (size_t j = 0; j < factor->rows; j++) add_log(&sum, column(factor, j)[j]);
  return log_sum_value(sum);
}

void invert_factored(const matrix *factor, const matrix *root,
                     const matrix *inverse) {
  matrix leading = *factor;
  const matrix same = *root; /* a second view asks for both triangles */
  matrix_zero(root);
  matrix_zero(inverse);
  for (size_t j = 0; j < factor->rows; j++) {
    leading.rows = j + 1;
    column(root, j)[j] = 1;
    solve_upper(&leading, column(root, j));
  }
  kernels()->add_outer_product(inverse, root, &same);
}
