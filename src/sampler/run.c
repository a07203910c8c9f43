#include "sampler/run.h"

#include "math/scalar.h"
#include "runtime/host.h"

typedef struct {
  chain *const *chains;
  size_t count;
  void (*tick)(void *context), *context;
} sampling_job;

/* The first tasks are the chains, and any others help them. */
static void run_task(void *context, size_t task, size_t worker) {
  (void)worker;
  const sampling_job *job = context;
  chain *own = job->chains[task % job->count];
  if (task < job->count) {
    chain_run(own);
  } else {
    team_help(own->team, task / job->count);
  }
}

static void pass_tick(void *context) {
  const sampling_job *job = context;
  job->tick(job->context);
}

void run_chains(chain *const *chains, size_t count, size_t each, size_t cores,
                void (*tick)(void *context), void *context) {
  sampling_job job = {chains, count, tick, context};
  for (size_t c = 0; c < count; c++) team_recall(chains[c]->team);
  run_tasks(run_task, pass_tick, &job, count * each,
            smaller(cores, count * each));
}
