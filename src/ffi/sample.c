#include <limits.h>
#include <math.h>

#include "ffi/ffi.h"
#include "math/vector.h"
#include "sampler/run.h"

typedef struct {
  chain **chains;
  size_t count;
  SEXP report;
} progress;

static SEXP call_r(SEXP function, SEXP argument) {
  SEXP call = PROTECT(Rf_lang2(function, PROTECT(argument)));
  SEXP value = Rf_eval(call, R_GlobalEnv);
  UNPROTECT(2);
  return value;
}

static void report_progress(void *context) {
  const progress *job = context;
  double done = 0;
  for (size_t c = 0; c < job->count; c++)
    done += (double)atomic_load(&job->chains[c]->iterations_done);
  if (!Rf_isNull(job->report)) call_r(job->report, Rf_ScalarReal(done));
}

static sampler_settings unpack_settings(SEXP list, size_t outputs) {
  static const char *const algorithms[] = {
      [AUTO] = "auto", [PLAIN_NUTS] = "nuts", [ADVI] = "advi", NULL};
  const size_t kept = length_of(field(list, "kept"));
  const sampler_settings settings = {
      .algorithm =
          (sampler_algorithm)choice_field(list, "algorithm", algorithms),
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

static void name_last_dimension(SEXP array, const char *const *names,
                                size_t count) {
  const R_xlen_t rank = Rf_xlength(Rf_getAttrib(array, R_DimSymbol));
  SEXP all = PROTECT(Rf_allocVector(VECSXP, rank));
  SET_VECTOR_ELT(all, rank - 1, new_names(names, count));
  Rf_setAttrib(array, R_DimNamesSymbol, all);
  UNPROTECT(1);
}

enum { DRAWS, STATS, STARTS, CHAINS };
enum {
  WARMUP_SECONDS,
  SAMPLING_SECONDS,
  SWEEPS,
  EFFORT,
  BLOCK_DIVERGENCE,
  CHAIN_FACTS
};

static SEXP new_result(const model *target, const sampler_settings *settings,
                       size_t chains, SEXP dimnames) {
  static const char *const stats[] = {
      [STAT_ACCEPT] = "accept_stat__",  [STAT_STEPSIZE] = "stepsize__",
      [STAT_TREEDEPTH] = "treedepth__", [STAT_LEAPFROGS] = "n_leapfrog__",
      [STAT_DIVERGENT] = "divergent__", [STAT_ENERGY] = "energy__",
      [STAT_LOG_RATIO] = "log_ratio"};
  static const char *const facts[] = {[WARMUP_SECONDS] = "warmup",
                                      [SAMPLING_SECONDS] = "sample",
                                      [SWEEPS] = "sweeps",
                                      [EFFORT] = "effort",
                                      [BLOCK_DIVERGENCE] = "block_divergence"};
  const char *names[] = {[DRAWS] = "draws",
                         [STATS] = "stats",
                         [STARTS] = "starts",
                         [CHAINS] = "chains",
                         ""};
  const size_t kept =
      thinned(settings->iterations - settings->warmup, settings->thin);
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  add_array(result, DRAWS, (size_t[]){kept, chains, settings->kept_count + 1},
            3);
  add_array(result, STATS,
            (size_t[]){kept + thinned(settings->warmup, settings->thin), chains,
                       STAT_COUNT},
            3);
  add_array(result, STARTS, (size_t[]){target->dim, chains}, 2);
  add_array(result, CHAINS, (size_t[]){chains, CHAIN_FACTS}, 2);
  Rf_setAttrib(VECTOR_ELT(result, DRAWS), R_DimNamesSymbol, dimnames);
  name_last_dimension(VECTOR_ELT(result, STATS), stats, STAT_COUNT);
  name_last_dimension(VECTOR_ELT(result, CHAINS), facts, CHAIN_FACTS);
  UNPROTECT(1);
  return result;
}

static table_view table_of(SEXP array, size_t number, size_t chains) {
  const size_t rows = (size_t)Rf_nrows(array);
  return (table_view){REAL(array) + number * rows, rows * chains, 0};
}

static void pack_chains(SEXP result, chain *const *chains, const int *ids,
                        size_t count) {
  for (size_t c = 0; c < count; c++) {
    const chain *own = chains[c];
    if (!own->started) {
      fail("Chain %d found no start with a finite log density. Give other "
           "values in `init`, or leave it out.",
           ids[c]);
    }
    const double facts[] = {
        [WARMUP_SECONDS] = own->warmup_seconds,
        [SAMPLING_SECONDS] = own->sampling_seconds,
        [SWEEPS] =
            own->settings->algorithm == AUTO ? (double)own->sweeps : NA_REAL,
        [EFFORT] = chain_effort(own),
        [BLOCK_DIVERGENCE] =
            own->blocks ? blocks_worst_divergence(own->blocks) : NA_REAL};
    for (size_t i = 0; i < CHAIN_FACTS; i++)
      REAL(VECTOR_ELT(result, CHAINS))[i * count + c] = facts[i];
    double *start = REAL(VECTOR_ELT(result, STARTS)) + c * own->target->dim;
    copy_vector(start, own->start, own->target->dim);
    add_origin(own->target, 1, start);
  }
  SEXP stats = VECTOR_ELT(result, STATS);
  double *values = REAL(stats);
  for (size_t i = length_of(stats); i-- > 0;)
    values[i] = isnan(values[i]) ? NA_REAL : values[i];
}

/* `review` is shown the result, and says whether to continue the chains. They
 * then write over it, so `review` must keep nothing when it says so. */
SEXP ffi_sample(SEXP spec, SEXP list, SEXP report, SEXP review) {
  const model target = unpack_model(spec);
  const sampler_settings settings =
      unpack_settings(list, target.parameters.outputs);
  const size_t count = length_of(field(list, "chain_ids")),
               cores = threads_field(list);
  require(count > 0, "settings");
  const int *ids = index_field(list, "chain_ids", count, INT_MAX);
  const double *init = unpack_points(&target, field(list, "init"), count);
  SEXP result =
      PROTECT(new_result(&target, &settings, count, field(list, "dimnames")));
  const size_t each = useful_threads(&target, &settings, cores / count);
  progress job = {NEW(chain *, count), count, report};
  for (size_t c = 0; c < count; c++) {
    chain *one = job.chains[c] =
        chain_new(&target, &settings, (uint64_t)ids[c], each);
    one->init = init + c * target.dim;
    one->draws = table_of(VECTOR_ELT(result, DRAWS), c, count);
    one->stats = table_of(VECTOR_ELT(result, STATS), c, count);
    check_interrupt();
  }
  do {
    run_chains(job.chains, count, each, cores, report_progress, &job);
    pack_chains(result, job.chains, ids, count);
  } while (Rf_asLogical(call_r(review, result)) == TRUE);
  UNPROTECT(1);
  return result;
}
