#ifndef HMCFIT_MIXTURE_CONCENTRATIONS_PROPOSAL_H
#define HMCFIT_MIXTURE_CONCENTRATIONS_PROPOSAL_H

#include "mixture/concentrations.h"
#include "mixture/kernels.h"

static inline seating seating_of(component self, size_t j, double alpha) {
  const size_t at = first_of(self.spec, j);
  return mixture_kernels()->rough_seating(self.totals + at,
                                          counts_of(self.spec) + at,
                                          features_of(self.spec, j), alpha);
}

/* Proposals for the alphas, whose logs the state holds, were they independent
 * and charged this `rate`. Each marks those that it moves as WANTED, fills
 * their TRIAL and LOG_TRIAL, and returns the log of the reverse proposal's
 * density over this one's, by log alpha. */
const double *draw_alphas(component self, double rate, rng *random);
const double *reflect_alphas(component self, double rate, rng *random);

#endif
