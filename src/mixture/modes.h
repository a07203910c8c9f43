#ifndef HMCFIT_MIXTURE_MODES_H
#define HMCFIT_MIXTURE_MODES_H

#include "mixture/rows.h"

/* The best few modes that a search finds, other than by relabelling, and a move
 * that jumps between them, so that each gets its right weight. */
typedef struct mode_list mode_list;

/* A sample of the rows may rank modes wrongly by any amount, so a list for one
 * drops none for being low. */
mode_list *modes_new(const mixture_spec *spec, bool is_for_sample);
void modes_clear(mode_list *self);

/* Whether a mode of this density would be dropped. */
bool modes_is_negligible(const mode_list *self, double density);

/* Offers the mode whose responsibilities `view` holds. If it is kept, the
 * result is where the caller must put its totals; otherwise it is NULL. */
const matrix *modes_offer(mode_list *self, const mixture_view *view,
                          double density);

/* Adds one in which a component has no rows, after all the offers. That
 * component is free to be anywhere, so the mode may hold much of the posterior
 * though its density is low. The result is where the caller must put its
 * totals. */
const matrix *modes_add_emptied(mode_list *self);

/* The totals of the mode of this rank, from 0, or NULL if there is none. */
const matrix *modes_ranked(const mode_list *self, size_t rank);

/* The totals of the best mode, or of any that is nearly as high. */
const matrix *modes_pick(const mode_list *self, rng *random);

/* Measures each mode's centre and spread, which spoils `view`. */
void modes_measure(mode_list *self, const mixture_view *view, rng *random);

/* Whether there are two measured modes to jump between. */
bool modes_can_jump(const mode_list *self);

/* A Metropolis-Hastings jump of the view's components, with the allocation
 * summed out. It needs the view's responsibilities, and leaves them current.
 * Returns whether it moved. */
bool modes_jump(mode_list *self, const mixture_view *view, rng *random);

#endif
