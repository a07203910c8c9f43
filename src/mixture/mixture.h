#ifndef HMCFIT_MIXTURE_MIXTURE_H
#define HMCFIT_MIXTURE_MIXTURE_H

#include "mixture/family.h"

/* The coordinates are each component's, and then those of pi. */
model mixture_model(const mixture_spec *spec);

#endif
