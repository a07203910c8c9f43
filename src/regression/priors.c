#include "regression/priors.h"

#include <string.h>

#include "math/scalar.h"
#include "math/special.h"

double half_cauchy(double lambda, double df) {
  (void)df;
  return log(lambda / (1 + square(lambda)));
}

double half_cauchy_slope(double lambda, double df) {
  (void)df;
  return 2 / (1 + square(lambda)) - 1;
}

static double half_cauchy_tail(double lambda) {
  return atan(1 / lambda) / (PI_VALUE / 2);
}

static double half_cauchy_quantile(double chance) {
  return fmax(0, 1 / tan(PI_VALUE / 2 * chance));
}

/* The product of two half-Cauchy variables. */
static double horseshoe_plus(double lambda, double df) {
  (void)df;
  const double u = log(lambda);
  return fabs(u) < 1e-3 ? -square(u) / 6 : log(2 * u / (lambda - 1 / lambda));
}

static double horseshoe_plus_slope(double lambda, double df) {
  (void)df;
  const double u = log(lambda);
  return fabs(u) < 1e-3 ? -u / 3
                        : 1 / u - (lambda + 1 / lambda) / (lambda - 1 / lambda);
}

/* Legendre's chi function, for |x| up to sqrt(2) - 1. */
static double legendre_chi(double x) {
  double sum = 0;
  for (int odd = 37; odd > 0; odd -= 2) sum = sum * x * x + 1.0 / (odd * odd);
  return sum * x;
}

/* Lambda and its inverse have the same distribution. */
static double horseshoe_plus_tail(double lambda) {
  const double factor = 4 / square(PI_VALUE), x = fmin(lambda, 1 / lambda);
  if (x > 0.4142)
    return 0.5 - factor * legendre_chi((lambda - 1) / (lambda + 1));
  const double outer =
      x > 0 ? factor * (legendre_chi(x) - log(x) * atanh(x)) : 0;
  return lambda > 1 ? outer : 1 - outer;
}

/* The log of the tail is concave in log lambda, so Newton's steps converge. */
static double horseshoe_plus_quantile(double chance) {
  if (chance > 0.5) return 1 / horseshoe_plus_quantile(1 - chance);
  if (!(chance > 1e-200)) return INFINITY;
  double lambda = half_cauchy_quantile(chance), step = 1;
  for (int left = 20; left > 0 && fabs(step) > 1e-8; left--) {
    const double tail = horseshoe_plus_tail(lambda);
    step = log(tail / chance) * tail * square(PI_VALUE) / 2 /
           exp(horseshoe_plus(lambda, 0));
    lambda *= exp(step);
  }
  return lambda;
}

static double lasso(double lambda, double df) {
  (void)df;
  return 2 * log(lambda) - square(lambda) / 2;
}

static double lasso_slope(double lambda, double df) {
  (void)df;
  return 2 - square(lambda);
}

double student_t(double lambda, double df) {
  return -df * (log(lambda) + 0.5 / square(lambda));
}

double student_t_slope(double lambda, double df) {
  return df / square(lambda) - df;
}

local_prior find_local_prior(const char *name, double df) {
  const struct {
    const char *name;
    local_prior prior;
  } table[] = {
      {"horseshoe",
       {half_cauchy, half_cauchy_slope, df, log(2 / PI_VALUE), half_cauchy_tail,
        half_cauchy_quantile}},
      {"horseshoe_plus",
       {horseshoe_plus, horseshoe_plus_slope, df, log(2 / square(PI_VALUE)),
        horseshoe_plus_tail, horseshoe_plus_quantile}},
      {"lasso", {lasso, lasso_slope, df, 0, NULL, NULL}},
      {"student_t",
       {student_t, student_t_slope, df,
        LOG_TWO + df / 2 * log(df / 2) - log_gamma(df / 2), NULL, NULL}},
  };
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
    if (strcmp(table[i].name, name) == 0) return table[i].prior;
  }
  return (local_prior){0};
}
