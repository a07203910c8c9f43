#ifndef HMCFIT_MIXTURE_CONCENTRATIONS_UPDATE_H
#define HMCFIT_MIXTURE_CONCENTRATIONS_UPDATE_H

#include "mixture/family.h"

/* The Dirichlet-multinomial's `fit` and `reflect`. The second leaves out phi's
 * own update, which costs more than all the rest, and categories with few
 * counts. */
void fit_concentrations(component self, rng *random);
void reflect_concentrations(component self, rng *random);

#endif
