#include "posterior/mixing.h"

#include "math/fft.h"
#include "math/kernels.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

/* Chains that mix need a few lags, which are cheapest one by one. */
enum { DIRECT_LAGS = 512 };

mixing mixing_new(size_t chains, size_t length) {
  size_t padded = 1;
  while (padded < 2 * length) padded *= 2;
  return (mixing){.chains = chains,
                  .length = length,
                  .series = NEW(double, chains *length),
                  .covariance = NEW(double, padded),
                  .real = NEW(double, padded),
                  .imaginary = NEW(double, padded),
                  .padded = padded};
}

void mixing_measure(mixing *self) {
  const double n = (double)self->length, m = (double)self->chains;
  double mean = 0, between = 0, squares = 0;
  for (size_t c = 0; c < self->chains; c++) {
    double *x = self->series + c * self->length;
    const double chain_mean = kernels()->centre(x, self->length);
    squares += kernels()->dot(x, x, self->length);
    const double change = chain_mean - mean;
    mean += change / (double)(c + 1);
    between += change * (chain_mean - mean);
  }
  self->within = squares / (m * (n - 1));
  self->pooled = squares / (m * n) + (m > 1 ? between / (m - 1) : 0);
}

double mixing_rhat(const mixing *self) {
  return sqrt(self->pooled / self->within);
}

/* Every lag's sum of products at once, from the power spectrum. */
static void transform_all_lags(mixing *self) {
  const size_t size = self->padded;
  zero_vector(self->covariance, size);
  for (size_t c = 0; c < self->chains; c++) {
    zero_vector(self->real, size);
    zero_vector(self->imaginary, size);
    copy_vector(self->real, self->series + c * self->length, self->length);
    fft(self->real, self->imaginary, size);
    for (size_t i = 0; i < size; i++) {
      self->covariance[i] +=
          (square(self->real[i]) + square(self->imaginary[i])) / (double)size;
    }
  }
  zero_vector(self->imaginary, size);
  fft(self->covariance, self->imaginary, size);
}

/* Lags must be asked for in rising order. */
static double correlation_at(mixing *self, size_t lag) {
  if (lag == DIRECT_LAGS) transform_all_lags(self);
  double products = lag >= DIRECT_LAGS ? self->covariance[lag] : 0;
  for (size_t c = 0; lag < DIRECT_LAGS && c < self->chains; c++) {
    const double *x = self->series + c * self->length;
    products += kernels()->dot(x, x + lag, self->length - lag);
  }
  const double covariance = products / (double)(self->chains * self->length);
  return 1 - (self->within - covariance) / self->pooled;
}

/* Geyer's initial monotone sequence, with the posterior package's end rules. */
double mixing_ess(mixing *self) {
  if (self->length < 3 || !(self->pooled > 0)) return NAN;
  double even = 1, odd = correlation_at(self, 1);
  double sum = 0, ceiling = INFINITY;
  size_t lag = 0;
  while (lag + 5 < self->length && even + odd > 0) {
    ceiling = fmin(ceiling, even + odd);
    sum += ceiling;
    lag += 2;
    even = correlation_at(self, lag);
    odd = correlation_at(self, lag + 1);
  }
  const double last = even > 0 || even + odd >= 0 ? even : 0;
  const double time = lag == 0 ? 2 : 2 * sum - 1 + last;
  const double draws = (double)(self->chains * self->length);
  return draws / fmax(time, 1 / log10(draws));
}
