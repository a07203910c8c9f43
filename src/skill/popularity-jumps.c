#include "skill/popularity-jumps.h"

#include "skill/popularity-cells.h"
#include "skill/popularity-likelihood.h"
#include "skill/walk.h"

/* Members with more records than these seldom have two modes. */
static const double FEW_USERS = 3, FEW_PROBLEMS = 15;

/* A larger change of activity would cost the mesh its digits. */
static const double LARGEST_SHEAR = 10;

/* A few records may be strays at a hard problem, or tries at an easy one. The
 * new difficulty does not depend on the old, so the proposal's densities stand
 * for a Jacobian. Popularity keeps its distance from its line. */
static double jump_problem(const judge *data, size_t problem, rng *random,
                           double *x) {
  const popularity_model *own = data->own;
  if (data->spec.rated[problem] || !own->spec.offered[problem] ||
      records_of(own, PROBLEMS, problem) > FEW_USERS)
    return NAN;
  double *difficulty = x + data->coordinate_of[data->difficulty + problem];
  const double sd = 1.5 * data->spec.label_sd[problem],
               from = (*difficulty - data->spec.label[problem]) / sd,
               to = rng_normal(random);
  *difficulty += sd * (to - from);
  x[data->coordinate_of[own->popularity + problem]] +=
      x[own->slope] * sd * (to - from);
  return (square(to) - square(from)) / 2;
}

bool shift_user(const judge *data, void *rows, size_t user, double step,
                double *x) {
  const popularity_model *own = data->own;
  const double reach = x[own->reach + user],
               before = untouched_rate(rows, reach),
               after = untouched_rate(rows, reach + step);
  if (!(before > 0 && fabs(log(before / after)) < LARGEST_SHEAR)) return false;
  shift_rows(data, user, user + 1, step, x);
  x[own->activity + user] += log(before / after);
  return true;
}

/* One hard solve may be a stray, or show a strong user who does little. The
 * step is symmetric. */
static double jump_user(const judge *data, void *rows, size_t user, rng *random,
                        double *x) {
  const popularity_model *own = data->own;
  if (own->spec.failures == ALL_FAILURES ||
      rng_uniform(random) * records_of(own, USERS, user) > FEW_PROBLEMS)
    return NAN;
  const double step = 2 * exp(x[data->s_pf]) * rng_normal(random);
  return shift_user(data, rows, user, step, x) ? 0 : NAN;
}

double popularity_jump(const judge *data, void *rows, int side, size_t member,
                       rng *random, double *x) {
  return side == USERS ? jump_user(data, rows, member, random, x)
                       : jump_problem(data, member, random, x);
}
