#include "ffi.h"
#include "math/scalar.h"
#include "posterior/summary.h"

enum { VARIABLES_A_TASK = 8 };

typedef struct {
  summariser **workers;
  const double *draws;
  const int *columns;
  size_t variables, draw_count;
  double *overall, *by_chain;
} summary_job;

static void summarise_some(void *context, size_t task, size_t worker,
                           const atomic_bool *stop) {
  const summary_job *job = context;
  const size_t first = task * VARIABLES_A_TASK;
  const size_t end = smaller(first + VARIABLES_A_TASK, job->variables);
  for (size_t v = first; v < end && !atomic_load(stop); v++) {
    summarise(job->workers[worker],
              job->draws + (size_t)job->columns[v] * job->draw_count,
              job->overall + v, job->by_chain + v, job->variables);
  }
}

static summary_plan unpack_plan(const draws_view *draws, SEXP options) {
  summary_plan plan = {.iterations = draws->iterations,
                       .chains = draws->chains,
                       .prob_count = length_of(field(options, "probs"))};
  plan.probs = real_field(options, "probs", plan.prob_count);
  for (size_t p = 0; p < plan.prob_count; p++) {
    require(plan.probs[p] >= 0 && plan.probs[p] <= 1, "probs");
  }
  if (!Rf_isNull(field(options, "scores"))) {
    plan.scores =
        real_field(options, "scores", plan.iterations / 2 * plan.chains * 4);
  }
  return plan;
}

static double *add_missing(SEXP list, R_xlen_t index, const size_t *dims,
                           size_t rank) {
  double *values = add_array(list, index, dims, rank);
  const size_t count = length_of(VECTOR_ELT(list, index));
  for (size_t i = 0; i < count; i++) values[i] = NA_REAL;
  return values;
}

SEXP ffi_summarise(SEXP draws, SEXP options) {
  const draws_view from = view_draws(draws);
  const summary_plan plan = unpack_plan(&from, options);
  const size_t variables = length_of(field(options, "columns"));
  const size_t tasks = (variables + VARIABLES_A_TASK - 1) / VARIABLES_A_TASK;
  const size_t threads =
      larger(1, smaller(count_field(options, "cores"), tasks));
  const size_t overall_dims[] = {variables, SUMMARY_FIXED + plan.prob_count};
  const size_t chain_dims[] = {variables, CHAIN_SUMMARY_FIXED + plan.prob_count,
                               plan.scores ? plan.chains : 1};
  const char *names[] = {"overall", "by_chain", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  summary_job job = {
      .workers = NEW(summariser *, threads),
      .draws = from.values,
      .columns = index_field(options, "columns", variables, from.variables),
      .variables = variables,
      .draw_count = from.count,
      .overall = add_missing(result, 0, overall_dims, 2),
      .by_chain = add_missing(result, 1, chain_dims, 3)};
  for (size_t t = 0; t < threads; t++) job.workers[t] = summariser_new(&plan);
  run_tasks(summarise_some, NULL, &job, tasks, threads);
  UNPROTECT(1);
  return result;
}
