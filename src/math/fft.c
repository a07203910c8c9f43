#include "math/fft.h"

#include "math/scalar.h"

static void reverse_index_bits(double *x, size_t size) {
  for (size_t i = 1, j = 0; i < size; i++) {
    size_t bit = size >> 1U;
    for (; j & bit; bit >>= 1U) j ^= bit;
    j ^= bit;
    if (i >= j) continue;
    const double held = x[i];
    x[i] = x[j];
    x[j] = held;
  }
}

void fft(double *real, double *imaginary, size_t size) {
  reverse_index_bits(real, size);
  reverse_index_bits(imaginary, size);
  for (size_t half = 1; half < size; half *= 2) {
    for (size_t k = 0; k < half; k++) {
      const double angle = -PI_VALUE * (double)k / (double)half;
      const double c = cos(angle), s = sin(angle);
      for (size_t i = k, j = k + half; j < size; i += 2 * half, j += 2 * half) {
        const double re = real[j] * c - imaginary[j] * s;
        const double im = real[j] * s + imaginary[j] * c;
        real[j] = real[i] - re;
        imaginary[j] = imaginary[i] - im;
        real[i] += re;
        imaginary[i] += im;
      }
    }
  }
}
