#ifndef HMCFIT_MIXTURE_SEARCH_H
#define HMCFIT_MIXTURE_SEARCH_H

#include "mixture/rows.h"

/* Looks for the main mode by EM, again and again moving one component to a row
 * that is badly explained. It leaves a draw from near that mode in `view`, with
 * its labels in a random order. `best` and `sums` are scratch, the size of the
 * totals and of one of their columns. */
void find_main_mode(const mixture_view *view, const matrix *best, double *sums,
                    rng *random);

#endif
