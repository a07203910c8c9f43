#ifndef HMCFIT_REGRESSION_PRIORS_H
#define HMCFIT_REGRESSION_PRIORS_H

/* The prior of a local scale. To add one, add it to the table in priors.c: no
 * sampler knows which it has. */
typedef struct {
  /* The density of log lambda at `lambda`: its log, up to a constant, and the
   * derivative of that by log lambda. */
  double (*density)(double lambda, double df);
  double (*slope)(double lambda, double df);
  double df;
  double log_constant;
  /* For a prior that may have a point mass: the chance of exceeding `lambda`,
   * and its inverse. */
  double (*tail)(double lambda);
  double (*tail_quantile)(double chance);
} local_prior;

/* Its `density` is NULL if there is no such prior. */
local_prior find_local_prior(const char *name, double df);

/* Also the priors of tau and of the slab. */
double half_cauchy(double lambda, double df);
double half_cauchy_slope(double lambda, double df);
double student_t(double lambda, double df);
double student_t_slope(double lambda, double df);

#endif
