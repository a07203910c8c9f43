#ifndef HMCFIT_MIXTURE_GIBBS_H
#define HMCFIT_MIXTURE_GIBBS_H

#include "mixture/rows.h"

/* Which component each observation is in. */
typedef struct allocation allocation;

allocation *allocation_new(const mixture_rows *data);

/* Takes every observation out, and zeroes the view's totals. */
void allocation_clear(allocation *self, const mixture_view *view);

/* Draws or reflects the allocation, given the view's responsibilities, and
 * corrects its totals to match. */
void allocate_rows(allocation *self, const mixture_view *view, bool reflects,
                   rng *random);

/* Moves on from that by any collapsed move that the family has, which leaves
 * the responsibilities out of date. */
void allocate_collapsed(allocation *self, const mixture_view *view,
                        rng *random);

/* Whether there is such a move, and it takes every observation. */
bool is_collapsed(const allocation *self);

#endif
