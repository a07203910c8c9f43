#ifndef HMCFIT_MATH_SPECIAL_H
#define HMCFIT_MATH_SPECIAL_H

/* For x > 0. lgamma() is not used, since it writes to a global. */
double log_gamma(double x);
double digamma(double x);

#endif
