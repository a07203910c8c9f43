#ifndef HMCFIT_MIXTURE_RARE_CATEGORIES_H
#define HMCFIT_MIXTURE_RARE_CATEGORIES_H

#include "mixture/family.h"

/* A Dirichlet-multinomial gives almost no chance to a category that none of its
 * rows has, so a row with several rare ones would never leave its component.
 * This move integrates out how the rare categories divide their share. */
void *rare_categories_new(const mixture_spec *spec, const size_t *row,
                          size_t count);
void move_with_rare_categories(void *work, const matrix *coefficients,
                               const component *components, size_t *chosen,
                               rng *random);

#endif
