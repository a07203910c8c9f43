#include "ffi.h"
#include "kernels/kernels.h"
#include "math/scalar.h"

/* The chance that users solve problems, draw by draw. Pairs of a user and a
 * problem come in groups, and each group's chances are added up. */

enum { PAIRS_A_TASK = 512 };

/* Draws by members. A single column serves every member, and none stands for 1.
 */
typedef struct {
  const float *values;
  size_t draws, columns;
} draw_table;

typedef struct {
  draw_table skill, user_odds, difficulty, sharpness, problem_odds;
  const int *user, *problem, *group_start;
  size_t groups, groups_a_task, seed;
  bool logit, averages, simulates;
  float **chances;
  double *out;
} chance_job;

static draw_table unpack_table(SEXP list, const char *name, size_t draws,
                               size_t members) {
  const size_t count = length_of(field(list, name));
  if (count == 0) return (draw_table){0};
  require(count == draws || count == draws * members, name);
  const double *from = real_field(list, name, count);
  float *values = NEW(float, count);
  for (size_t i = 0; i < count; i++)
    values[i] = (float)clamp(from[i], -1e15, 1e15);
  return (draw_table){values, draws, count / draws};
}

static const float *draws_of(draw_table table, int member) {
  if (!table.values) return NULL;
  return table.values + (table.columns > 1 ? (size_t)member * table.draws : 0);
}

static void sum_group(const chance_job *job, size_t group, size_t worker,
                      const atomic_bool *stop) {
  const size_t draws = job->skill.draws;
  float *chances = job->chances[worker];
  double *out = job->out + (job->averages ? group : group * draws), total = 0;
  rng random = rng_new(job->seed, group);
  for (size_t t = 0; !job->averages && t < draws; t++) out[t] = 0;
  for (int i = job->group_start[group];
       i < job->group_start[group + 1] && !atomic_load(stop); i++) {
    const pair_draws pair = {draws_of(job->skill, job->user[i]),
                             draws_of(job->difficulty, job->problem[i]),
                             draws_of(job->sharpness, job->problem[i]),
                             draws_of(job->user_odds, job->user[i]),
                             draws_of(job->problem_odds, job->problem[i]),
                             draws,
                             job->logit};
    total += kernels->solve_chances(&pair, chances);
    for (size_t t = 0; !job->averages && t < draws; t++) {
      out[t] += job->simulates ? (double)(rng_uniform(&random) < chances[t])
                               : chances[t];
    }
  }
  if (job->averages) *out = total / (double)draws;
}

static void sum_groups(void *context, size_t task, size_t worker,
                       const atomic_bool *stop) {
  const chance_job *job = context;
  const size_t end = smaller((task + 1) * job->groups_a_task, job->groups);
  for (size_t group = task * job->groups_a_task; group < end; group++)
    sum_group(job, group, worker, stop);
}

SEXP ffi_solve_chances(SEXP list) {
  const size_t draws = count_field(list, "draws"),
               pairs = length_of(field(list, "user"));
  require(draws > 0 && length_of(field(list, "group_start")) > 0, "draws");
  const size_t users = length_of(field(list, "skill")) / draws;
  const size_t problems = length_of(field(list, "difficulty")) / draws;
  const size_t groups = length_of(field(list, "group_start")) - 1;
  const size_t threads = larger(1, count_field(list, "cores"));
  chance_job job = {
      .skill = unpack_table(list, "skill", draws, users),
      .user_odds = unpack_table(list, "user_odds", draws, users),
      .difficulty = unpack_table(list, "difficulty", draws, problems),
      .sharpness = unpack_table(list, "sharpness", draws, problems),
      .problem_odds = unpack_table(list, "problem_odds", draws, problems),
      .user = index_field(list, "user", pairs, users),
      .problem = index_field(list, "problem", pairs, problems),
      .group_start = index_field(list, "group_start", groups + 1, pairs + 1),
      .groups = groups,
      .groups_a_task = 1 + PAIRS_A_TASK * groups / (pairs + 1),
      .seed = count_field(list, "seed"),
      .logit = flag_field(list, "logit"),
      .averages = flag_field(list, "averages"),
      .simulates = flag_field(list, "simulates"),
      .chances = NEW(float *, threads)};
  require(job.skill.values && job.sharpness.values, "draws");
  for (size_t t = 0; t < threads; t++) job.chances[t] = NEW(float, draws);
  SEXP result =
      PROTECT(new_array((size_t[]){job.averages ? 1 : draws, groups}, 2));
  job.out = REAL(result);
  run_tasks(sum_groups, NULL, &job, groups / job.groups_a_task + 1, threads);
  UNPROTECT(1);
  return result;
}
