#ifndef HMCFIT_MIXTURE_SEARCH_H
#define HMCFIT_MIXTURE_SEARCH_H

#include "mixture/modes.h"

/* A search for modes by EM, which again and again moves one component to a row
 * that is badly explained. Given a `sample` of the rows, it does most of that
 * there. */
typedef struct mode_search mode_search;

mode_search *search_new(const mixture_rows *all, const mixture_rows *sample);

/* Fills and measures `modes`, and leaves a draw from near one of the best in
 * `view`, with its labels in a random order. Rivals are chosen alike, so that
 * chains which cannot move between them are seen to disagree. */
void start_near_mode(const mode_search *self, const mixture_view *view,
                     mode_list *modes, rng *random);

#endif
