#ifndef HMCFIT_POSTERIOR_SUMMARY_H
#define HMCFIT_POSTERIOR_SUMMARY_H

#include <stdbool.h>
#include <stddef.h>

/* A summary is these, and then the quantiles. */
typedef enum {
  SUMMARY_MEAN,
  SUMMARY_SD,
  SUMMARY_MCSE,
  SUMMARY_ESS_BULK,
  SUMMARY_ESS_TAIL,
  SUMMARY_RHAT,
  SUMMARY_FIXED
} summary_column;

/* A chain's own summary has only the mean and sd before its quantiles. */
enum { CHAIN_SUMMARY_FIXED = 2 };

typedef struct {
  size_t iterations, chains;
  const double *probs;
  size_t prob_count;
  /* The normal score of each rank 1, 1.5, 2, ... among the split chains'
   * draws, or NULL to leave out the diagnostics and the chains' summaries. */
  const double *scores;
} summary_plan;

/* Summarises some of the draws' `columns`. Results have a row a variable, chain
 * after chain in `by_chain`, and are left as they were where undefined. */
void summarise_variables(const summary_plan *plan, const double *draws,
                         const int *columns, size_t variables, size_t threads,
                         double *overall, double *by_chain);

#endif
