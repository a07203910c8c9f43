#include "math/eigen.h"

#include "math/matrix.h"
#include "math/scalar.h"

static void rotate(double *u, double *v, size_t count, size_t stride,
                   double cosine, double sine) {
  for (size_t i = 0; i < count * stride; i += stride) {
    const double held = u[i];
    u[i] = cosine * held - sine * v[i];
    v[i] = sine * held + cosine * v[i];
  }
}

void symmetric_eigen(const matrix *a, const matrix *vectors) {
  const size_t size = a->rows;
  matrix_zero(vectors);
  for (size_t i = 0; i < size; i++) column(vectors, i)[i] = 1;
  bool rotated = true;
  for (int pass = 0; pass < 30 && rotated; pass++) {
    rotated = false;
    for (size_t p = 0; p < size; p++) {
      for (size_t q = p + 1; q < size; q++) {
        const double off = column(a, q)[p], first = column(a, p)[p],
                     second = column(a, q)[q];
        if (!(square(off) > 1e-16 * fabs(first * second))) continue;
        const double ratio = (second - first) / (2 * off);
        const double tangent =
            copysign(1, ratio) / (fabs(ratio) + sqrt(1 + square(ratio)));
        const double cosine = 1 / sqrt(1 + square(tangent)),
                     sine = tangent * cosine;
        rotate(column(a, p), column(a, q), size, 1, cosine, sine);
        rotate(a->values + p, a->values + q, size, a->stride, cosine, sine);
        rotate(column(vectors, p), column(vectors, q), size, 1, cosine, sine);
        rotated = true;
      }
    }
  }
}
