#ifndef HMCFIT_MIXTURE_SEARCH_H
#define HMCFIT_MIXTURE_SEARCH_H

#include "mixture/modes.h"

/* Looks for modes by EM, again and again moving one component to a row that is
 * badly explained, and lists them. `sums` is scratch for one column of totals.
 */
void find_modes(const mixture_view *view, mode_list *modes, double *sums,
                rng *random);

/* Leaves a draw from near one of the best in `view`, with its labels in a
 * random order. Rivals are chosen alike, so that chains which cannot move
 * between them are seen to disagree. */
void start_near_mode(const mixture_view *view, const mode_list *modes,
                     rng *random);

#endif
