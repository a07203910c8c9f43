#ifndef HMCFIT_MATH_SLICE_H
#define HMCFIT_MATH_SLICE_H

#include "math/rng.h"

typedef double (*line_density)(void *context, double x);

/* One step of Neal's slice sampler from `x`, whose log density is `*value`.
 * The last call of `density` is at the result, and leaves its value in
 * `*value`. The interval is not stepped out, so `width` should be several
 * sds; it must not depend on `x`. */
double slice_sample(line_density density, void *context, double x,
                    double *value, double width, rng *random);

#endif
