#include "skill/pointwise.h"

#include "runtime/host.h"
#include "skill/density.h"

enum { DRAWS_A_TASK = 16 };

typedef struct {
  const draws_view *draws;
  skill_work **work;
  double *out;
} pointwise_job;

static void score_draws(void *context, size_t task, size_t worker) {
  const pointwise_job *job = context;
  skill_work *work = job->work[worker];
  const attempt_model *attempts = work->judge->attempts;
  const size_t count = job->draws->count,
               end = smaller((task + 1) * DRAWS_A_TASK, count);
  for (size_t t = task * DRAWS_A_TASK; t < end && !stop_requested(); t++) {
    judge_unconstrain(work->judge, job->draws->values + t, count, work->moved);
    begin_side(work, USERS, work->moved);
    for (size_t n = 0; n < work->judge->spec.count[USERS]; n++) {
      const double row =
          some_rows(work, n, n + 1, work->moved, work->unused_gradient);
      job->out[n * count + t] =
          row - (attempts->prior_in_row
                     ? attempts->prior_in_row(work->rows, work->moved)
                     : 0);
    }
  }
}

void user_log_likelihoods(const judge *data, const draws_view *draws,
                          size_t threads, double *out) {
  pointwise_job job = {draws, NEW(skill_work *, threads), out};
  for (size_t t = 0; t < threads; t++) job.work[t] = skill_work_new(data);
  run_tasks(score_draws, NULL, &job, draws->count / DRAWS_A_TASK + 1, threads);
}
