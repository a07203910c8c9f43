#include "skill/popularity-jumps.h"

#include "skill/popularity-cells.h"
#include "skill/popularity-likelihood.h"

/* Members with more records than these seldom have two modes. */
static const double FEW_USERS = 3, FEW_PROBLEMS = 15;

static double records_of(const popularity_model *own, int side, size_t member) {
  const size_t *start = own->sides[side].start + member * CELL_LISTS;
  return (double)(start[UNAVAILABLE_CELLS] - start[0]);
}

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

/* One hard solve may be a stray, or show a strong user who does little. All of
 * their levels take a symmetric step, and activity keeps the rate of records as
 * it was, which is a shear. */
static double jump_user(const judge *data, void *rows, size_t user, rng *random,
                        double *x) {
  const popularity_model *own = data->own;
  if (own->spec.failures == ALL_FAILURES ||
      rng_uniform(random) * records_of(own, USERS, user) > FEW_PROBLEMS)
    return NAN;
  const double step = 2 * exp(x[data->s_pf]) * rng_normal(random),
               reach = x[own->reach + user],
               before = popularity_untouched_rate(rows, reach, x),
               after = popularity_untouched_rate(rows, reach + step, x);
  if (!(before > 0 && after > 0)) return NAN;
  x[user] += step;
  x[own->reach + user] += step;
  if (own->spec.failures == SOME_FAILURES) x[own->accuracy + user] += step;
  x[own->activity + user] += log(before / after);
  return 0;
}

double popularity_jump(const judge *data, void *rows, int side, size_t member,
                       rng *random, double *x) {
  return side == USERS ? jump_user(data, rows, member, random, x)
                       : jump_problem(data, member, random, x);
}
