#include "math/small-matrix.h"

#include <math.h>

small_matrix small_cholesky(const small_matrix *a, size_t dim) {
  small_matrix root = {{{0}}};
  for (size_t j = 0; j < dim; j++) {
    for (size_t i = j; i < dim; i++) {
      double rest = a->at[i][j];
      for (size_t k = 0; k < j; k++) rest -= root.at[i][k] * root.at[j][k];
      root.at[i][j] = i > j      ? rest / root.at[j][j]
                      : rest > 0 ? sqrt(rest)
                                 : NAN;
    }
  }
  return root;
}

small_matrix small_inverse(const small_matrix *a, size_t dim) {
  small_matrix m = *a;
  for (size_t k = 0; k < dim; k++) {
    const double pivot = m.at[k][k] > 0 ? 1 / m.at[k][k] : NAN;
    m.at[k][k] = 1;
    for (size_t j = 0; j < dim; j++) m.at[k][j] *= pivot;
    for (size_t i = 0; i < dim; i++) {
      if (i == k) continue;
      const double factor = m.at[i][k];
      m.at[i][k] = 0;
      for (size_t j = 0; j < dim; j++) m.at[i][j] -= factor * m.at[k][j];
    }
  }
  return m;
}

static small_matrix midpoint(const small_matrix *a, small_matrix b,
                             size_t dim) {
  for (size_t i = 0; i < dim; i++) {
    for (size_t j = 0; j < dim; j++)
      b.at[i][j] = (a->at[i][j] + b.at[i][j]) / 2;
  }
  return b;
}

/* M is the geometric mean of a and the inverse of b, on which their arithmetic
 * and harmonic means close in. */
small_matrix small_riccati(const small_matrix *a, const small_matrix *b,
                           size_t dim) {
  small_matrix mean = *a, dual = *b;
  for (int step = 0; step < 60; step++) {
    const small_matrix next = midpoint(&mean, small_inverse(&dual, dim), dim);
    dual = midpoint(&dual, small_inverse(&mean, dim), dim);
    double change = 0;
    for (size_t i = 0; i < dim; i++)
      change += fabs(next.at[i][i] / mean.at[i][i] - 1);
    mean = next;
    if (!(change > 1e-4)) break;
  }
  return mean;
}

double small_form(const double *u, const small_matrix *a, const double *v,
                  size_t dim) {
  double sum = 0;
  for (size_t i = 0; i < dim; i++) {
    for (size_t j = 0; j < dim; j++) sum += u[i] * a->at[i][j] * v[j];
  }
  return sum;
}
