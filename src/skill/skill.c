#include "skill/skill.h"

#include "runtime/host.h"
#include "skill/moves.h"

enum { USERS_A_PART = 64, EXTRA_TURNS = 2, MOST_GROUPS = 4 + 2 * EXTRA_TURNS };

static const judge *judge_of(const void *work) {
  return ((const skill_work *)work)->judge;
}

static void constrain(void *work, const double *x, double *outputs) {
  judge_constrain(judge_of(work), x, outputs);
}

static const char *unconstrain(void *work, const double *outputs, double *x) {
  judge_unconstrain(judge_of(work), outputs, 1, x);
  return NULL;
}

static double log_jacobian(void *work, const double *x, double *gradient) {
  return judge_log_jacobian(judge_of(work), x, gradient);
}

static void start(void *work, rng *random, double *x) {
  const judge *data = judge_of(work);
  for (size_t i = 0; i < data->dim; i++)
    x[i] = data->guess[i] +
           (data->kind[i] == LEVEL ? 0.03 : 0.3) * rng_normal(random);
}

static double exact_moves(void *work, rng *random, bool adapting, size_t sweeps,
                          double *x) {
  (void)adapting;
  while (sweeps-- > 0) move_along_groups(work, random, x);
  return NAN;
}

static void begin_users(void *work, const double *x) {
  begin_side(work, USERS, x);
}

static void begin_problems(void *work, const double *x) {
  begin_side(work, PROBLEMS, x);
}

static size_t select_unrated(void *work, size_t problem, size_t *coordinates) {
  return judge_of(work)->spec.rated[problem]
             ? 0
             : select_member(work, problem, coordinates);
}

static double propose_user(void *work, rng *random, double *x) {
  return judge_of(work)->attempts->propose(((skill_work *)work)->rows, random,
                                           x);
}

static size_t list_set(const small_set *set, size_t *coordinates) {
  for (size_t i = 0; i < set->count; i++) coordinates[i] = set->at[i];
  return set->count;
}

static size_t select_population(void *work, size_t block, size_t *coordinates) {
  return list_set(judge_of(work)->populations + block, coordinates);
}

static size_t select_shared(void *work, size_t block, size_t *coordinates) {
  (void)block;
  return list_set(&judge_of(work)->shared, coordinates);
}

static double shared_part(void *work, size_t part, const double *x,
                          double *gradient) {
  return some_rows(work, part * USERS_A_PART, (part + 1) * USERS_A_PART, x,
                   gradient);
}

/* An unrated problem and its few solvers hold each other back, so where there
 * are many they take extra turns. */
static int extra_turns(const judge *data) {
  const size_t problems = data->spec.count[PROBLEMS];
  size_t unrated = 0;
  for (size_t q = 0; q < problems; q++) unrated += !data->spec.rated[q];
  return unrated > problems / 20 && unrated < problems &&
                 !data->attempts->has_unknown_ridges
             ? EXTRA_TURNS
             : 0;
}

static size_t list_groups(const judge *data, block_group *groups) {
  const size_t *count = data->spec.count;
  const block_group users = {.count = count[USERS],
                             .begin = begin_users,
                             .select = select_member,
                             .density = member_density,
                             .propose =
                                 data->attempts->propose ? propose_user : NULL};
  const block_group problems = {.count = count[PROBLEMS],
                                .begin = begin_problems,
                                .select = select_member,
                                .density = member_density};
  block_group *next = groups;
  *next++ = users;
  for (int turns = extra_turns(data); turns > 0; turns--) {
    *next = problems;
    next++->select = select_unrated;
    *next++ = users;
  }
  *next++ = problems;
  *next++ = (block_group){.count = data->population_count,
                          .select = select_population,
                          .density = prior_density};
  *next++ = (block_group){.count = 1,
                          .begin = begin_users,
                          .select = select_shared,
                          .density = prior_density,
                          .is_joint = true,
                          .parts = count[USERS] / USERS_A_PART + 1,
                          .part = shared_part};
  return (size_t)(next - groups);
}

/* The populations' scales are left out: the Hessian says little of a funnel. */
static const bool *jointly_moved(const judge *data) {
  bool *moves = NEW(bool, data->dim);
  for (size_t i = 0; i < data->dim; i++) moves[i] = true;
  for (const small_set *set = data->populations;
       set < data->populations + data->population_count; set++) {
    for (const size_t *at = set->at; at < set->at + set->count; at++)
      moves[*at] = !is_logged(data->kind[*at]);
  }
  return moves;
}

static double sweep_work(const judge *data) {
  const double users = (double)data->spec.count[USERS],
               problems = (double)data->spec.count[PROBLEMS];
  const double visited =
      (double)data->spec.cells + (data->spec.own_sigmas ? users * problems : 0);
  return (1 + extra_turns(data)) * (200 * (double)data->dim +
                                    8 * data->attempts->cell_work * visited) +
         5000;
}

model skill_model(const judge *data) {
  block_group *groups = NEW(block_group, MOST_GROUPS);
  double *origin = NEW(double, data->dim);
  for (size_t i = 0; i < data->dim; i++)
    origin[i] = data->kind[i] == LEVEL ? data->spec.origin : 0;
  return (model){.dim = data->dim,
                 .parameters = data->parameters,
                 .origin = origin,
                 .data = data,
                 .new_work = skill_work_new,
                 .constrain = constrain,
                 .unconstrain = unconstrain,
                 .log_jacobian = log_jacobian,
                 .log_density = skill_density,
                 .log_density_alone = skill_density_alone,
                 .start = start,
                 .exact_moves = exact_moves,
                 .groups = groups,
                 .group_count = list_groups(data, groups),
                 .moves_jointly = data->attempts->has_unknown_ridges
                                      ? jointly_moved(data)
                                      : NULL,
                 .sweep_work = sweep_work(data)};
}
