#ifndef HMCFIT_SAMPLER_MOMENTS_CHART_H
#define HMCFIT_SAMPLER_MOMENTS_CHART_H

#include "model.h"

/* Coordinates for moving whole cohorts. Each trait is regressed on any
 * covariate and on the earlier ones, over each band of a cohort. Its mean, its
 * slopes and the log of its residuals' sd are the `moments`, and the
 * standardised residuals are held still. The scalars follow as they are. */
typedef struct moments_chart moments_chart;

moments_chart *chart_new(const collective_spec *spec);
size_t chart_dim(const moments_chart *self);

/* How many bands the independent cohorts have, and how many moments one has. */
size_t chart_independent_bands(const moments_chart *self);
size_t chart_band_dim(const moments_chart *self);

/* Sorts the members into bands as they stand at `x`. That changes the chart, so
 * it is for the first call and the warm-up alone. */
void chart_choose_bands(moments_chart *self, const double *x);

/* Finds the moments of `x`, and holds its residuals. */
void chart_read(moments_chart *self, const double *x, double *moments);

/* The reverse. It leaves other coordinates alone. */
void chart_place(moments_chart *self, const double *moments, double *x);

/* At the point last placed, turns the gradient by x into that by the moments,
 * with the log Jacobian's added, and returns the log Jacobian. */
double chart_pull_back(const moments_chart *self, const double *moments,
                       const double *by_x, double *by_moments);

#endif
