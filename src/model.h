#ifndef HMCFIT_MODEL_H
#define HMCFIT_MODEL_H

#include <stdbool.h>
#include <stddef.h>

#include "math/rng.h"

/* All that a sampler knows of a model. `x` is a point on the unconstrained
 * scale, and `work` is one chain's scratch space, made by `new_work`. */

enum { MAX_BLOCK_DIM = 3 };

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
  /* True if `density` drops no term, which saves a pass for `lp__`. */
  bool is_joint;
  /* Optional, for a group of one block: more terms of its density, in parts
   * that threads can share. */
  size_t parts;
  double (*part)(void *work, size_t part, const double *x, double *gradient);
} block_group;

typedef struct {
  size_t dim;
  size_t outputs;
  const void *data;
  void *(*new_work)(const void *data);
  /* Includes the Jacobian of `constrain`, and overwrites `gradient`. */
  double (*log_density)(void *work, const double *x, double *gradient);
  /* Optional: the same without the gradient, if that is much quicker. */
  double (*log_density_alone)(void *work, const double *x);
  void (*start)(void *work, rng *random, double *x);
  void (*constrain)(void *work, const double *x, double *outputs);

  /* Optional: what `algorithm = "auto"` does in a sweep, in this order. */
  /* Any update that leaves the posterior invariant. It returns the new log
   * density, or NaN if it does not know it. It may tune itself while
   * `adapting`. */
  double (*exact_moves)(void *work, rng *random, bool adapting, double *x);
  const block_group *groups;
  size_t group_count;
  /* Sweeps an iteration: more where they are cheap but mix slowly, and none
   * if "auto" is to be NUTS. */
  size_t sweeps;
} model;

#endif
