#ifndef HMCFIT_MIXTURE_FAMILY_H
#define HMCFIT_MIXTURE_FAMILY_H

#include "mixture/dirichlets.h"
#include "model.h"

/* A component's log probability for a row is the product of the row's features
 * with the component's coefficients. The last feature is 1, and its coefficient
 * is log pi; the family owns the others. */

typedef struct mixture_family mixture_family;

typedef struct {
  const mixture_family *family;
  size_t components, rows, features;
  /* Rows by `width`. Either `values` has each feature but the final 1, or
   * `listed` numbers, from 1, the features that are 1, with 0 for none. */
  size_t width;
  const double *values;
  const int *listed;
  const double *weight;
  const double
      *best; /* about the most log probability that each row could have */
  const double *facts; /* what else the family needs to know of the features */
  size_t fact_count;
  const double *prior; /* the family's, of `prior_size` numbers */
  size_t prior_size;
  double prior_pi;
  /* Optional, features by components: totals to search from, for one row. */
  const double *guess;
  /* The family's `lay_out` sets these: its parameters, each with a row a
   * component, and how many values, coordinates and other numbers one has. */
  parameter_list parameters;
  size_t size, dim, state_size;
} mixture_spec;

/* `totals` are the sums of the features over the component's rows. */
typedef struct {
  const mixture_spec *spec;
  double *coefficients, *state;
  const double *totals;
} component;

struct mixture_family {
  const char *name;
  /* False if the sizes of the data and the prior do not suit the family. */
  bool (*lay_out)(mixture_spec *spec);
  /* Each `read` sets the component, coefficients included. */
  void (*read_values)(component self, const double *values);
  void (*write_values)(component self, double *values);
  void (*read_coordinates)(component self, const double *x);
  void (*write_coordinates)(component self, double *x);
  bool (*is_in_range)(const mixture_spec *spec, const double *values);
  double (*log_jacobian)(const mixture_spec *spec, const double *x,
                         double *gradient);
  /* With that Jacobian. */
  double (*log_prior)(component self);
  /* Of the prior and the totals' likelihood, by the coordinates. */
  void (*write_gradient)(component self, const double *x, double *gradient);
  /* Updates the component so as to leave its posterior given the totals
   * invariant, or puts it at that posterior's centre if `random` is NULL. */
  void (*fit)(component self, rng *random);
  /* The same, towards the far side of that posterior. Where components overlap,
   * a sweep of this kind goes nearly twice as far as one of fresh draws. */
  void (*reflect)(component self, rng *random);
  /* In place of those two, if the coefficients are the logs of sets of
   * probabilities whose shapes are the totals plus the prior: adds those sets,
   * for a component whose first coefficient is at `first`. */
  void (*list_sets)(const mixture_spec *spec, size_t first, dirichlets *to);
  /* Optional: a move of some observations, with some of the parameters
   * integrated out and then drawn again. The first is given each observation's
   * row, and returns NULL if there is nothing to gain. */
  void *(*new_collapsed)(const mixture_spec *spec, const size_t *row,
                         size_t count);
  void (*move_collapsed)(void *work, const matrix *coefficients,
                         const component *components, size_t *chosen,
                         rng *random);
  /* Of an update, for each feature, in the units of sweep_work. */
  double feature_work;
};

/* Whether the first facts are where each of `runs` runs of the family's
 * features starts, and then where they end. */
static inline bool are_starts(const mixture_spec *spec, size_t runs) {
  bool holds =
      spec->facts[0] == 0 && spec->facts[runs] == (double)spec->features - 1;
  for (size_t i = 0; i < runs; i++)
    holds &= spec->facts[i] <= spec->facts[i + 1];
  return holds;
}

#endif
