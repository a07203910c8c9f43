#ifndef HMCFIT_MODELS_MIXTURE_COMPONENTS_H
#define HMCFIT_MODELS_MIXTURE_COMPONENTS_H

#include "models/mixture-rows.h"

/* Everything that depends on the family. */

/* How many parameters a component has, not counting its pi. */
size_t component_size(const mixture_spec *spec);
size_t mixture_dim(const mixture_spec *spec);

void read_coordinates(const mixture_view *view, const double *x);
void write_coordinates(const mixture_view *view, double *x);

/* Outputs are theta (components by categories) or lambda, and then pi. They are
 * read from `stride` apart. */
void read_outputs(const mixture_view *view, const double *outputs,
                  size_t stride);
void write_outputs(const mixture_view *view, double *outputs);

/* The gradient by the coordinates, from the expected totals. */
void write_gradient(const mixture_view *view, const double *x,
                    double *gradient);

/* Sets the components from the totals: to a draw from their posterior, or to
 * its mean if `random` is NULL. */
void fit_components(const mixture_view *view, rng *random);

/* Moves them to the far side of that posterior. Where components overlap, a
 * sweep of this kind goes nearly twice as far as one of fresh draws. */
void reflect_components(const mixture_view *view, rng *random);

/* The most log likelihood that any component could give a row. */
double best_log_likelihood(const mixture_rows *data, size_t row);

#endif
