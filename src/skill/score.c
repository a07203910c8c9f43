#include "skill/score.h"

#include "posterior/grid.h"
#include "runtime/host.h"
#include "skill/density.h"

typedef struct {
  skill_work *work;
  double *points;
} scorer;

typedef struct {
  const draws_view *frozen;
  size_t points;
  scorer *scorers;
  double *out;
} score_job;

static void score_draw(void *context, size_t draw, size_t worker) {
  const score_job *job = context;
  const scorer *own = job->scorers + worker;
  const judge *data = own->work->judge;
  const size_t users = data->spec.count[USERS], draws = job->frozen->count;
  block_integrand block = {member_density,
                           own->work,
                           own->work->moved,
                           own->work->unused_gradient,
                           0,
                           {0}};
  judge_unconstrain(data, job->frozen->values + draw, draws, block.x);
  begin_side(own->work, USERS, block.x);
  for (size_t n = 0; n < users && !stop_requested(); n++) {
    if (data->spec.gap && n + 1 < users && data->spec.gap[n + 1] > 0) continue;
    block.dim = select_member(own->work, n, block.coordinates);
    for (size_t j = 0; j < block.dim; j++)
      block.x[block.coordinates[j]] = data->guess[block.coordinates[j]];
    /* The golden ratio spreads the draws' quantiles between one another. */
    block_quantiles(&block, job->points,
                    fmod(0.5 + 0.6180339887498949 * (double)draw, 1),
                    own->points);
    for (size_t j = 0; j < block.dim; j++) {
      double *to = job->out + ((j * users + n) * draws + draw) * job->points;
      for (size_t i = 0; i < job->points; i++)
        to[i] = constrained(data, data->kind[block.coordinates[j]],
                            own->points[i * MAX_BLOCK_DIM + j]);
    }
  }
}

void score_users(const judge *data, const draws_view *frozen, size_t points,
                 size_t threads, double *out) {
  score_job job = {frozen, points, NEW(scorer, threads), out};
  for (size_t t = 0; t < threads; t++)
    job.scorers[t] =
        (scorer){skill_work_new(data), NEW(double, points *MAX_BLOCK_DIM)};
  run_tasks(score_draw, NULL, &job, frozen->count, threads);
}
