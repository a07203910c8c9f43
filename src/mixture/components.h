#ifndef HMCFIT_MIXTURE_COMPONENTS_H
#define HMCFIT_MIXTURE_COMPONENTS_H

#include "mixture/rows.h"

/* What a family does for one component, done for all of them and for pi. */

component component_at(const mixture_view *view, size_t k);

void read_coordinates(const mixture_view *view, const double *x);
void write_coordinates(const mixture_view *view, double *x);

/* Outputs are read from `stride` apart. */
void read_outputs(const mixture_view *view, const double *outputs,
                  size_t stride);
void write_outputs(const mixture_view *view, double *outputs);

/* As a model's `unconstrain` and `log_jacobian`. */
const char *unconstrain_outputs(const mixture_view *view, const double *outputs,
                                double *x);
double coordinates_log_jacobian(const mixture_spec *spec, const double *x,
                                double *gradient);

double log_prior(const mixture_view *view);

/* These read the totals. */
void write_gradient(const mixture_view *view, const double *x,
                    double *gradient);
void fit_components(const mixture_view *view, rng *random);
void reflect_components(const mixture_view *view, rng *random);

#endif
