#ifndef HMCFIT_MODEL_H
#define HMCFIT_MODEL_H

#include <stdbool.h>
#include <stddef.h>

#include "math/rng.h"
#include "math/small-matrix.h"

/* All that the rest of the code knows of a model. `x` is a point on the
 * unconstrained scale, and its entries are coordinates. `outputs` are the
 * values of the parameters, one after another, each in column-major order.
 * `work` is one thread's scratch space, made by `new_work`. */

enum { MAX_RANK = 3, MAX_PARAMETERS = 24, MAX_BLOCK_DIM = SMALL_DIM };

typedef struct {
  const char *name;
  size_t rank, dims[MAX_RANK];
} parameter;

typedef struct {
  parameter items[MAX_PARAMETERS];
  size_t count, outputs;
} parameter_list;

/* Returns the place of its first element among the outputs. */
static inline size_t add_parameter(parameter_list *list, parameter next) {
  size_t size = 1;
  for (size_t i = 0; i < next.rank; i++) size *= next.dims[i];
  list->items[list->count++] = next;
  list->outputs += size;
  return list->outputs - size;
}

/* Small blocks of coordinates that are independent given all the others. A
 * large group's blocks may be moved by several threads, each with its own work.
 */
typedef struct {
  size_t count;
  /* Optional: called before a sweep, in which only this group's coordinates
   * move. */
  void (*begin)(void *work, const double *x);
  /* Lists the block's coordinates and returns how many there are. */
  size_t (*select)(void *work, size_t block, size_t *coordinates);
  /* The selected block's conditional log density, up to a constant. It adds
   * the gradient to `gradient`, and may spoil entries outside the block. */
  double (*density)(void *work, const double *x, double *gradient);
  /* Optional, for a block that is far from normal, after a call of `density`:
   * puts a reversible proposal for it in `x`, and returns its log Jacobian, or
   * NaN if it has none. */
  double (*propose)(void *work, rng *random, double *x);
  /* Optional: the same for a block that may have several modes. The warm-up may
   * see only one, so it is tried at every turn. */
  double (*jump)(void *work, rng *random, double *x);
  /* Optional: an update that leaves the posterior invariant, to run first. It
   * may tune itself while `adapting`. */
  void (*before)(void *work, rng *random, bool adapting, double *x);
  /* True if `density` drops no term, which saves a pass for `lp__`. */
  bool is_joint;
  /* Optional, for a group of one block: more terms of its density, in parts
   * that threads can share. */
  size_t parts;
  double (*part)(void *work, size_t part, const double *x, double *gradient);
} block_group;

/* Members that have the same few traits, and a prior that treats them alike. */
typedef struct {
  size_t members, traits;
  size_t bands;              /* of its first trait, which may move apart */
  const size_t *coordinates; /* each trait's, for every member in turn */
  const double *covariate;   /* optional, with one band: a known number that
                                traits may follow */
} cohort;

enum { MAX_COHORTS = 5, MAX_SCALARS = 16, PASSES = 2 };

/* For a move of whole cohorts together with some scalars. The density is
 * `prior` plus the parts of each pass, and no two parts add to the gradient of
 * one member. */
typedef struct {
  cohort cohorts[MAX_COHORTS];
  /* This many of the first have the same traits, and members that are
   * independent given everything else. */
  size_t independent_cohorts;
  size_t cohort_count, scalars[MAX_SCALARS], scalar_count;
  double (*prior)(void *work, const double *x, double *gradient);
  block_group passes[PASSES];
  /* Optional: a map that keeps volume and straightens the posterior for this
   * move, or with a `sign` of -1 its inverse. The second turns a gradient by
   * `x` into one by the straightened coordinates. */
  void (*straighten)(const void *data, double sign, double *x);
  void (*straighten_gradient)(const void *data, const double *x,
                              double *gradient);
  /* If so, the model's own `log_density` is used instead, for longer paths. */
  bool is_quick;
} collective_spec;

typedef struct {
  size_t dim;
  parameter_list parameters;
  /* Optional: users see the unconstrained vector as x + origin. */
  const double *origin;
  const void *data;
  void *(*new_work)(const void *data);

  void (*constrain)(void *work, const double *x, double *outputs);
  /* Its inverse. An output that is NaN gives NaN, and one outside its range an
   * infinite coordinate. It returns any other fault, in words, or NULL. */
  const char *(*unconstrain)(void *work, const double *outputs, double *x);
  /* Of `constrain`. It overwrites `gradient`, as the next does. */
  double (*log_jacobian)(void *work, const double *x, double *gradient);
  /* Includes that Jacobian. */
  double (*log_density)(void *work, const double *x, double *gradient);
  /* Optional: the same without the gradient, if that is much quicker. */
  double (*log_density_alone)(void *work, const double *x);
  void (*start)(void *work, rng *random, double *x);
  /* Optional: a move between the modes that `start` found, which leaves the
   * posterior invariant. NUTS tries it before each trajectory. */
  void (*jump)(void *work, rng *random, double *x);

  /* A sweep of `algorithm = "auto"` is either the exact moves, or an HMC update
   * of each block of each group and then of any collective. */

  /* Repeats, `sweeps` times, any update that leaves the posterior invariant. It
   * returns the new log density, or NaN if it does not know it. It may tune
   * itself while `adapting`. After that it may leave `x` behind, if it knows
   * the density and its `constrain` reads the point from `work`. */
  double (*exact_moves)(void *work, rng *random, bool adapting, size_t sweeps,
                        double *x);
  const block_group *groups;
  size_t group_count;
  const collective_spec *collective;
  /* Roughly how many arithmetic steps a sweep takes. */
  double sweep_work;
} model;

#endif
