#ifndef HMCFIT_REGRESSION_LAMBDA_H
#define HMCFIT_REGRESSION_LAMBDA_H

#include "regression/state.h"

/* All that the data say of one beta: its likelihood is
 * exp((score * beta - information * beta^2 / 2) / sigma^2). */
typedef struct {
  double information, score;
  double floor; /* lambda must stay above this */
} evidence;

/* Updates lambda[j] with beta[j] integrated out, so there is no funnel. Returns
 * whether it moved. */
bool update_lambda(sparse_state *state, size_t j, evidence seen, rng *random);

/* The two halves of its usual step: a log-logistic proposal above `floor`, and
 * the Metropolis decision on it. */
double propose_lambda(double floor, rng *random);
bool try_lambda(sparse_state *state, size_t j, evidence seen, double proposal,
                rng *random);

/* Moves tau against every lambda, which leaves the likelihood alone. */
void trade_scales(const scale_prior *prior, double *scale, double *lambda,
                  size_t count, rng *random);

#endif
