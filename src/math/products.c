#include "math/products.h"

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

enum { DEPTH = 64, BLOCK = 256 };

void column_moments(const matrix *x, double *moments) {
  double *scratch = NEW(double, x->rows);
  for (size_t j = 0; j < x->columns; j++) {
    copy_vector(scratch, column(x, j), x->rows);
    moments[2 * j] = kernels()->centre(scratch, x->rows);
    moments[2 * j + 1] =
        sqrt(kernels()->dot(scratch, scratch, x->rows) / (double)x->rows);
    check_interrupt();
  }
}

void centred_gram(const matrix *x, const double *y, const double *centre,
                  double *gram) {
  const size_t size = x->columns + 1;
  const matrix sum = matrix_new(size, size);
  matrix panel = matrix_new(size, DEPTH);
  for (size_t first = 0; first < x->rows; first += DEPTH) {
    panel.columns = smaller(DEPTH, x->rows - first);
    for (size_t j = 0; j < size; j++) {
      const double *from = (j < x->columns ? column(x, j) : y) + first;
      for (size_t i = 0; i < panel.columns; i++)
        column(&panel, i)[j] = from[i] - centre[j];
    }
    kernels()->add_outer_product(&sum, &panel, &panel);
    check_interrupt();
  }
  for (size_t j = 0; j < size; j++) {
    for (size_t i = j; i < size; i++)
      gram[j * size + i] = gram[i * size + j] = column(&sum, j)[i];
  }
}

static void copy_block(matrix *to, const matrix *from, size_t row,
                       size_t first) {
  to->rows = smaller(BLOCK, from->rows - row);
  to->columns = smaller(DEPTH, from->columns - first);
  for (size_t k = 0; k < to->columns; k++) {
    copy_vector(column(to, k), column(from, first + k) + row, to->rows);
  }
}

void outer_product(const matrix *a, const matrix *b, const matrix *out) {
  /* The odd tile keeps columns from sharing cache sets. */
  matrix from_a = matrix_new(BLOCK + TILE, DEPTH),
         from_b = matrix_new(BLOCK + TILE, DEPTH);
  const matrix sum = matrix_new(BLOCK + TILE, BLOCK);
  for (size_t j = 0; j < b->rows; j += BLOCK) {
    for (size_t i = 0; i < a->rows; i += BLOCK) {
      matrix_zero(&sum);
      for (size_t k = 0; k < a->columns; k += DEPTH) {
        copy_block(&from_a, a, i, k);
        copy_block(&from_b, b, j, k);
        kernels()->add_outer_product(&sum, &from_a, &from_b);
      }
      for (size_t c = 0; c < smaller(BLOCK, b->rows - j); c++) {
        copy_vector(column(out, j + c) + i, column(&sum, c),
                    smaller(BLOCK, a->rows - i));
      }
      check_interrupt();
    }
  }
}
