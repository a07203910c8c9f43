#include "skill/skill.h"

#include "runtime/host.h"
#include "skill/moves.h"

enum { USERS_A_PART = 64 };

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

static void begin_users(void *work, const double *x) {
  begin_side(work, USERS, x);
}

static void begin_problems(void *work, const double *x) {
  begin_side(work, PROBLEMS, x);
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

/* Over time a row depends on its neighbours, so they take separate turns. */
static size_t select_even(void *work, size_t block, size_t *coordinates) {
  return select_member(work, 2 * block, coordinates);
}

static size_t select_odd(void *work, size_t block, size_t *coordinates) {
  return select_member(work, 2 * block + 1, coordinates);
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
  const block_group populations = {.count = data->population_count,
                                   .before = move_along_groups,
                                   .select = select_population,
                                   .density = prior_density};
  standard_turns turns = {users, problems, populations, populations};
  turns.scale.before = move_along_flat_groups;
  block_group *next = groups;
  *next++ = users;
  if (data->spec.gap) {
    groups[0].select = select_even;
    groups[0].count -= users.count / 2;
    *next = users;
    next->select = select_odd;
    next++->count = users.count / 2;
  }
  *next++ = problems;
  next = data->attempts->add_turns(data, &turns, next);
  *next++ = populations;
  *next++ = (block_group){.count = 1,
                          .begin = begin_users,
                          .select = select_shared,
                          .density = prior_density,
                          .is_joint = true,
                          .parts = count[USERS] / USERS_A_PART + 1,
                          .part = shared_part};
  return (size_t)(next - groups);
}

static double sweep_work(const judge *data) {
  const double users = (double)data->spec.count[USERS],
               problems = (double)data->spec.count[PROBLEMS];
  const double visited =
      (double)data->spec.cells + (data->spec.own_sigmas ? users * problems : 0);
  return (200 * (double)data->dim + 8 * data->attempts->cell_work * visited) +
         5000;
}

model skill_model(const judge *data) {
  block_group *groups = NEW(block_group, 5 + MOST_EXTRA_GROUPS);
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

                 .groups = groups,
                 .group_count = list_groups(data, groups),
                 .sweep_work = sweep_work(data)};
}
