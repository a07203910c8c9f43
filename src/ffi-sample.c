#include <limits.h>
#include <math.h>

#include "ffi.h"
#include "math/scalar.h"
#include "sampler/chain.h"

typedef struct {
  chain **chains;
  size_t count;
  SEXP report;
} sampling_job;

static void run_chain(void *context, size_t task, size_t worker,
                      const atomic_bool *stop) {
  (void)worker;
  const sampling_job *job = context;
  /* The first tasks are the chains, and any others help them. */
  chain *own = job->chains[task % job->count];
  if (task < job->count) {
    chain_run(own, stop);
  } else {
    team_help(own->team, task / job->count, stop);
  }
}

static void report_progress(void *context) {
  const sampling_job *job = context;
  if (Rf_isNull(job->report)) return;
  double done = 0;
  for (size_t c = 0; c < job->count; c++) {
    done += (double)atomic_load(&job->chains[c]->iterations_done);
  }
  SEXP iterations = PROTECT(Rf_ScalarReal(done));
  SEXP call = PROTECT(Rf_lang2(job->report, iterations));
  Rf_eval(call, R_GlobalEnv);
  UNPROTECT(2);
}

static sampler_settings unpack_settings(SEXP list, size_t outputs) {
  const size_t kept = length_of(field(list, "kept"));
  const sampler_settings settings = {
      .algorithm =
          (sampler_algorithm)*index_field(list, "algorithm", 1, ALGORITHMS),
      .kept = index_field(list, "kept", kept, outputs),
      .kept_count = kept,
      .iterations = count_field(list, "iter"),
      .warmup = count_field(list, "warmup"),
      .thin = count_field(list, "thin"),
      .seed = count_field(list, "seed"),
      .adapt_delta = number_field(list, "adapt_delta"),
      .max_treedepth = count_field(list, "max_treedepth")};
  require(settings.warmup < settings.iterations && settings.thin > 0 &&
              settings.max_treedepth > 0 && kept <= outputs,
          "settings");
  return settings;
}

SEXP ffi_sample(SEXP spec, SEXP list, SEXP report) {
  const model target = unpack_model(spec);
  const sampler_settings settings = unpack_settings(list, target.outputs);
  const size_t chains = length_of(field(list, "chain_ids"));
  const int *ids = index_field(list, "chain_ids", chains, INT_MAX);
  const double *init = real_field(list, "init", target.dim * chains);
  const size_t kept =
      thinned(settings.iterations - settings.warmup, settings.thin);
  const size_t rows = kept + thinned(settings.warmup, settings.thin);

  const char *names[] = {"draws", "stats", "starts", "seconds", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *draws = add_array(
      result, 0, (size_t[]){kept, chains, settings.kept_count + 1}, 3);
  double *stats = add_array(result, 1, (size_t[]){rows, chains, STAT_COUNT}, 3);
  double *starts = add_array(result, 2, (size_t[]){target.dim, chains}, 2);
  double *seconds = add_array(result, 3, (size_t[]){chains, 2}, 2);

  const size_t cores = count_field(list, "cores");
  require(chains > 0 && cores > 0, "settings");
  const size_t each = useful_threads(&target, &settings, cores / chains);
  sampling_job job = {NEW(chain *, chains), chains, report};
  for (size_t c = 0; c < chains; c++) {
    chain *one = job.chains[c] =
        chain_new(&target, &settings, (uint64_t)ids[c], each);
    one->init = init + c * target.dim;
    one->start = starts + c * target.dim;
    one->draws = (table_view){draws + c * kept, kept * chains};
    one->stats = (table_view){stats + c * rows, rows * chains};
  }
  run_tasks(run_chain, report_progress, &job, chains * each,
            smaller(cores, chains * each));

  for (size_t c = 0; c < chains; c++) {
    if (!job.chains[c]->started) {
      fail("Chain %d found no start with a finite log density. Give "
           "other values in `init`, or leave it out.",
           ids[c]);
    }
    seconds[c] = job.chains[c]->warmup_seconds;
    seconds[chains + c] = job.chains[c]->sampling_seconds;
  }
  for (size_t i = 0; i < rows * chains * STAT_COUNT; i++) {
    if (isnan(stats[i])) stats[i] = NA_REAL;
  }
  UNPROTECT(1);
  return result;
}
