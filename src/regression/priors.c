#include "regression/priors.h"

#include <string.h>

#include "math/scalar.h"
#include "math/special.h"

double half_cauchy(double lambda, double df, double *slope) {
  (void)df;
  const double share = 1 / (1 + square(lambda));
  *slope = 2 * share - 1;
  return log(lambda * share);
}

/* The product of two half-Cauchy variables. */
static double horseshoe_plus(double lambda, double df, double *slope) {
  (void)df;
  const double u = log(lambda), sinh_u = (lambda - 1 / lambda) / 2;
  if (fabs(u) < 1e-3) {
    *slope = -u / 3;
    return -square(u) / 6;
  }
  *slope = 1 / u - (lambda + 1 / lambda) / (2 * sinh_u);
  return log(u / sinh_u);
}

static double lasso(double lambda, double df, double *slope) {
  (void)df;
  *slope = 2 - square(lambda);
  return 2 * log(lambda) - square(lambda) / 2;
}

double student_t(double lambda, double df, double *slope) {
  *slope = df / square(lambda) - df;
  return -df * (log(lambda) + 0.5 / square(lambda));
}

local_prior find_local_prior(const char *name, double df) {
  const struct {
    const char *name;
    local_prior prior;
  } table[] = {
      {"horseshoe", {half_cauchy, df, log(2 / PI_VALUE)}},
      {"horseshoe_plus", {horseshoe_plus, df, log(2 / square(PI_VALUE))}},
      {"lasso", {lasso, df, 0}},
      {"student_t",
       {student_t, df, LOG_TWO + df / 2 * log(df / 2) - log_gamma(df / 2)}},
  };
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
    if (strcmp(table[i].name, name) == 0) return table[i].prior;
  }
  return (local_prior){0};
}
