#include "skill/chances.h"

#include "math/kernels.h"
#include "math/rng.h"
#include "math/scalar.h"
#include "runtime/host.h"
#include "skill/kernels.h"

enum { PAIRS_A_TASK = 512 };

typedef struct {
  const chance_query *query;
  size_t groups_a_task;
  float **chances;
  double *out;
} chance_job;

static const float *draws_of(draw_table table, size_t member) {
  if (!table.values) return NULL;
  return table.values + (table.columns > 1 ? member * table.draws : 0);
}

static void pair_chances(const chance_query *query, size_t user, size_t problem,
                         float *chances) {
  pair_draws pair = {.level = draws_of(query->skill, user),
                     .difficulty = draws_of(query->difficulty, problem),
                     .inverse_sigma = draws_of(query->inverse_sigma, problem),
                     .user_weight = query->reach.values
                                        ? NULL
                                        : draws_of(query->user_weight, user),
                     .r = query->r.values,
                     .count = query->skill.draws,
                     .logit = query->logit};
  skill_kernels()->success_chances(&pair, chances);
  if (!query->reach.values) return;
  pair.level = draws_of(query->reach, user);
  pair.inverse_sigma = draws_of(query->inverse_s_try, problem);
  pair.user_weight = draws_of(query->user_weight, user);
  pair.problem_weight = draws_of(query->problem_weight, problem);
  pair.stray = query->stray.values;
  pair.exposure = (float)kernels()->dot(
      query->user_mix + user * query->interests,
      query->problem_mix + problem * query->interests, query->interests);
  skill_kernels()->record_chances(&pair, chances);
}

static void sum_group(const chance_job *job, size_t group, float *chances) {
  const chance_query *query = job->query;
  const size_t draws = query->skill.draws;
  double *out = job->out + (query->averages ? group : group * draws), total = 0;
  rng random = rng_new(query->seed, group);
  for (size_t t = 0; !query->averages && t < draws; t++) out[t] = 0;
  for (int i = query->group_start[group];
       i < query->group_start[group + 1] && !stop_requested(); i++) {
    pair_chances(query, (size_t)query->user[i], (size_t)query->problem[i],
                 chances);
    if (query->averages) total += skill_kernels()->sum_chances(chances, draws);
    for (size_t t = 0; !query->averages && t < draws; t++) {
      out[t] += query->simulates ? (double)(rng_uniform(&random) < chances[t])
                                 : chances[t];
    }
  }
  if (query->averages) *out = total / (double)draws;
}

static void sum_groups(void *context, size_t task, size_t worker) {
  const chance_job *job = context;
  const size_t end =
      smaller((task + 1) * job->groups_a_task, job->query->groups);
  for (size_t group = task * job->groups_a_task; group < end; group++)
    sum_group(job, group, job->chances[worker]);
}

void solve_chances(const chance_query *query, size_t threads, double *out) {
  chance_job job = {query,
                    1 + PAIRS_A_TASK * query->groups / (query->pairs + 1),
                    NEW(float *, threads), out};
  for (size_t t = 0; t < threads; t++)
    job.chances[t] = NEW(float, query->skill.draws);
  run_tasks(sum_groups, NULL, &job, query->groups / job.groups_a_task + 1,
            threads);
}
