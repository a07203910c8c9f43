#include "skill/skill.h"

#include "runtime/host.h"
#include "skill/cohorts.h"
#include "skill/moves.h"

enum { ROWS_A_PART = 64, MOST_GROUPS = 9 };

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

static double jump_member(void *context, rng *random, double *x) {
  const skill_work *work = context;
  return work->judge->attempts->jump(work->judge, work->rows, work->side,
                                     work->member, random, x);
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

static double users_part(void *work, size_t part, const double *x,
                         double *gradient) {
  return some_rows(work, part * ROWS_A_PART, (part + 1) * ROWS_A_PART, x,
                   gradient);
}

static double problems_part(void *work, size_t part, const double *x,
                            double *gradient) {
  return problems_slopes(work, part * ROWS_A_PART, (part + 1) * ROWS_A_PART, x,
                         gradient);
}

static block_group pass_over(const judge *data, int side) {
  return (block_group){.begin = side == USERS ? begin_users : begin_problems,
                       .parts = data->spec.count[side] / ROWS_A_PART + 1,
                       .part = side == USERS ? users_part : problems_part};
}

static const collective_spec *collective_of(const judge *data) {
  collective_spec *spec = NEW(collective_spec, 1);
  *spec = (collective_spec){
      .prior = prior_density,
      .passes = {pass_over(data, USERS), pass_over(data, PROBLEMS)},
      .straighten = data->attempts->straighten,
      .straighten_gradient = data->attempts->straighten_gradient,
      .is_quick = has_grid(data)};
  find_cohorts(data, spec);
  return spec;
}

/* Over time a row depends on its neighbours, so they take separate turns. */
static size_t select_even(void *work, size_t block, size_t *coordinates) {
  return select_member(work, 2 * block, coordinates);
}

static size_t select_odd(void *work, size_t block, size_t *coordinates) {
  return select_member(work, 2 * block + 1, coordinates);
}

static size_t select_unrated(void *work, size_t problem, size_t *coordinates) {
  return judge_of(work)->spec.rated[problem]
             ? 0
             : select_member(work, problem, coordinates);
}

/* An unrated problem and its few solvers hold each other back, so where there
 * are many they take two extra turns. */
static bool has_many_unrated(const judge *data) {
  const size_t problems = data->spec.count[PROBLEMS];
  const size_t unrated = unrated_problems(data);
  return unrated > 5 + problems / 20 && unrated < problems;
}

static size_t list_groups(const judge *data, block_group *groups) {
  const size_t *count = data->spec.count;
  const block_group users = {.count = count[USERS],
                             .begin = begin_users,
                             .select = select_member,
                             .density = member_density,
                             .jump = data->attempts->jump ? jump_member : NULL,
                             .propose =
                                 data->attempts->propose ? propose_user : NULL};
  const block_group problems = {.count = count[PROBLEMS],
                                .begin = begin_problems,
                                .select = select_member,
                                .density = member_density,
                                .jump =
                                    data->attempts->jump ? jump_member : NULL};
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
  const bool is_collective = data->attempts->moves_collectively;
  for (int turn = 0; turn < 2 && !is_collective && has_many_unrated(data);
       turn++) {
    *next++ = users;
    *next = problems;
    next++->select = select_unrated;
  }
  *next++ = (block_group){.count = data->population_count,
                          .before = move_along_groups,
                          .select = select_population,
                          .density = prior_density};
  if (is_collective) return (size_t)(next - groups);
  *next = pass_over(data, USERS);
  next->count = 1;
  next->select = select_shared;
  next->density = prior_density;
  next++->is_joint = true;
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
                 .collective = data->attempts->moves_collectively
                                   ? collective_of(data)
                                   : NULL,
                 .groups = groups,
                 .group_count = list_groups(data, groups),
                 .sweep_work = sweep_work(data)};
}
