#include "posterior/summary.h"
#include "ffi/ffi.h"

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
  const size_t overall_dims[] = {variables, SUMMARY_FIXED + plan.prob_count};
  const size_t chain_dims[] = {variables, CHAIN_SUMMARY_FIXED + plan.prob_count,
                               plan.scores ? plan.chains : 1};
  static const char *const columns[] = {
      [SUMMARY_MEAN] = "mean",         [SUMMARY_SD] = "sd",
      [SUMMARY_MCSE] = "mcse",         [SUMMARY_ESS_BULK] = "ess_bulk",
      [SUMMARY_ESS_TAIL] = "ess_tail", [SUMMARY_RHAT] = "rhat"};
  const char *names[] = {"overall", "by_chain", "columns", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 2, new_names(columns, SUMMARY_FIXED));
  double *overall = add_missing(result, 0, overall_dims, 2),
         *by_chain = add_missing(result, 1, chain_dims, 3);
  summarise_variables(
      &plan, from.values,
      index_field(options, "columns", variables, from.variables), variables,
      threads_field(options), overall, by_chain);
  UNPROTECT(1);
  return result;
}
