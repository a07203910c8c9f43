#ifndef HMCFIT_MATH_SCALAR_H
#define HMCFIT_MATH_SCALAR_H

#include <math.h>
#include <stddef.h>

#define PI_VALUE 3.14159265358979323846
#define LOG_TWO 0.69314718055994530942

static inline double square(double x) {
  return x * x;
}

static inline double logistic(double x) {
  return 1 / (1 + exp(-x));
}

/* Below zero it is infinite, so that NaN is left to mean "not given". */
static inline double log_in_range(double x) {
  return x < 0 ? -INFINITY : log(x);
}

/* log() is much the quicker, and loses few digits until the term is small. */
static inline double log1p_exp(double x) {
  const double small = exp(-fabs(x));
  return (x > 0 ? x : 0) + (small > 1e-3 ? log(1 + small) : log1p(small));
}

static inline double log_add(double a, double b) {
  if (a == -INFINITY) return b;
  return a + log1p_exp(b - a);
}

/* A sum of logs that takes few of them. It starts as {0, 1}. */
typedef struct {
  double logs, product;
} log_sum;

static inline void add_log(log_sum *self, double factor) {
  self->product *= factor;
  if (self->product > 1e-100 && self->product < 1e100) return;
  *self = (log_sum){self->logs + log(self->product), 1};
}

static inline double log_sum_value(log_sum self) {
  return self.logs + log(self.product);
}

/* The chance of a Metropolis step; NaN counts as a refusal. */
static inline double accept_chance(double log_ratio) {
  if (log_ratio >= 0) return 1;
  return log_ratio < 0 ? exp(log_ratio) : 0;
}

static inline double clamp(double x, double lower, double upper) {
  if (x < lower) return lower;
  return x > upper ? upper : x;
}

static inline size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t round_up(size_t count, size_t unit) {
  return (count + unit - 1) / unit * unit;
}

static inline size_t larger(size_t a, size_t b) {
  return a > b ? a : b;
}

#endif
