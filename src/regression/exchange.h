#ifndef HMCFIT_REGRESSION_EXCHANGE_H
#define HMCFIT_REGRESSION_EXCHANGE_H

#include "math/matrix.h"
#include "math/rng.h"

/* Where two columns are much alike, an effect may sit on either, and updates of
 * one at a time cannot carry it across. This proposes to swap their betas and
 * lambdas, which leaves the prior as it was. */
typedef struct exchanger exchanger;

typedef struct {
  double *beta, *lambda;
  double threshold; /* only a beta larger than this asks for a partner */
  /* Makes the two changes of beta if the log likelihood rises by over `needed`.
   */
  bool (*try_change)(void *context, size_t j, double by_j, size_t k,
                     double by_k, double needed);
  void *context;
} exchange_target;

exchanger *exchanger_new(const matrix *x);
void exchange_columns(exchanger *self, const exchange_target *target,
                      rng *random);

#endif
