#include "math/square-matrix.h"

#include <math.h>

void square_cholesky(double *a, size_t size) {
  for (size_t j = 0; j < size; j++) {
    double *own = a + j * size;
    for (size_t k = 0; k < j; k++) {
      own[k] = 0;
      for (size_t i = j; i < size; i++)
        own[i] -= a[k * size + i] * a[k * size + j];
    }
    const double inverse = own[j] > 0 ? 1 / sqrt(own[j]) : NAN;
    for (size_t i = j; i < size; i++) own[i] *= inverse;
  }
}

void square_from_root(const double *root, size_t size, double *out) {
  for (size_t j = 0; j < size; j++) {
    for (size_t i = j; i < size; i++) {
      double sum = 0;
      for (size_t k = 0; k <= j; k++)
        sum += root[k * size + i] * root[k * size + j];
      out[j * size + i] = out[i * size + j] = sum;
    }
  }
}

void square_inverse_from_root(double *root, size_t size, double *out) {
  for (size_t j = 0; j < size; j++) {
    double *own = root + j * size;
    own[j] = 1 / own[j];
    for (size_t i = j + 1; i < size; i++) own[i] *= -own[j];
    for (size_t k = j + 1; k < size; k++) {
      own[k] /= root[k * size + k];
      for (size_t i = k + 1; i < size; i++)
        own[i] -= own[k] * root[k * size + i];
    }
  }
  for (size_t j = 0; j < size; j++) {
    for (size_t i = j; i < size; i++) {
      double sum = 0;
      for (size_t k = i; k < size; k++)
        sum += root[i * size + k] * root[j * size + k];
      out[j * size + i] = out[i * size + j] = sum;
    }
  }
}
