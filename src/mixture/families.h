#ifndef HMCFIT_MIXTURE_FAMILIES_H
#define HMCFIT_MIXTURE_FAMILIES_H

#include "mixture/family.h"

extern const mixture_family poisson_family, negative_binomial_family,
    categorical_family, dirichlet_multinomial_family, gaussian_family;

/* NULL if there is none of that name. */
const mixture_family *find_mixture_family(const char *name);

#endif
