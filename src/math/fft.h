#ifndef HMCFIT_MATH_FFT_H
#define HMCFIT_MATH_FFT_H

#include <stddef.h>

/* The discrete Fourier transform, in place. `size` is a power of two. */
void fft(double *real, double *imaginary, size_t size);

#endif
