#ifndef HMCFIT_POSTERIOR_MIXING_H
#define HMCFIT_POSTERIOR_MIXING_H

#include <stddef.h>

/* Rhat and effective sample size of `chains` series of `length` values each,
 * after Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021). */
typedef struct {
  size_t chains, length;
  double *series;        /* the caller fills it, chain after chain */
  double within, pooled; /* the two estimates of the variance */
  double *covariance, *real, *imaginary;
  size_t padded;
} mixing;

mixing mixing_new(size_t chains, size_t length);

/* Centres each chain. Call it after filling `series`, before the next two. */
void mixing_measure(mixing *self);

/* NaN if the series is constant or too short. */
double mixing_rhat(const mixing *self);
double mixing_ess(mixing *self);

#endif
