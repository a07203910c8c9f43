#include "mixture/mixture.h"
#include "ffi/ffi.h"
#include "math/vector.h"
#include "mixture/families.h"
#include "mixture/labels.h"

static mixture_spec unpack_spec(SEXP list) {
  SEXP listed = field(list, "listed");
  mixture_spec spec = {.family =
                           find_mixture_family(text_field(list, "family")),
                       .components = count_field(list, "k"),
                       .rows = length_of(field(list, "weight")),
                       .fact_count = length_of(field(list, "facts")),
                       .prior_size = length_of(field(list, "prior")),
                       .prior_pi = number_field(list, "prior_pi")};
  require(spec.rows > 0, "data");
  spec.width =
      length_of(Rf_isNull(listed) ? field(list, "values") : listed) / spec.rows;
  spec.features =
      1 + (Rf_isNull(listed) ? spec.width : count_field(list, "features"));
  if (Rf_isNull(listed)) {
    spec.values = real_field(list, "values", spec.rows * spec.width);
  } else {
    spec.listed =
        index_field(list, "listed", spec.rows * spec.width, spec.features);
  }
  spec.weight = real_field(list, "weight", spec.rows);
  spec.best = Rf_isNull(field(list, "best"))
                  ? NULL
                  : real_field(list, "best", spec.rows);
  if (!Rf_isNull(field(list, "guess")))
    spec.guess = real_field(list, "guess", spec.features * spec.components);
  /* Kernels read past the end of these. */
  double *facts = NEW(double, spec.fact_count);
  if (spec.fact_count > 0)
    copy_vector(facts, real_field(list, "facts", spec.fact_count),
                spec.fact_count);
  spec.facts = facts;
  spec.prior = real_field(list, "prior", spec.prior_size);
  require(spec.family && spec.components > 0 && spec.family->lay_out(&spec),
          "data");
  return spec;
}

model unpack_mixture(SEXP list) {
  const mixture_spec spec = unpack_spec(list);
  return mixture_model(&spec);
}

static mixture_pass unpack_pass(SEXP list, SEXP draws, SEXP options) {
  const mixture_spec spec = unpack_spec(list);
  const draws_view view = view_draws(draws);
  require(view.variables >= spec.components * (spec.size + 1), "draws");
  return pass_new(&spec, view, threads_field(options));
}

SEXP ffi_mixture_rows(SEXP spec, SEXP draws, SEXP options) {
  static const char *const choices[] = {"responsibilities", "mean", "log_lik",
                                        NULL};
  mixture_pass pass = unpack_pass(spec, draws, options);
  const size_t rows = pass.data->spec.rows,
               components = pass.data->spec.components,
               count = pass.draws.count;
  const struct {
    void (*fill)(mixture_pass *pass, double *out);
    size_t dims[2];
  } results[] = {{pass_responsibilities, {count, rows * components}},
                 {pass_mean_responsibilities, {rows, components}},
                 {pass_log_likelihoods, {count, rows}}};
  const size_t what = choice_field(options, "what", choices);
  SEXP result = PROTECT(new_array(results[what].dims, 2));
  results[what].fill(&pass, REAL(result));
  UNPROTECT(1);
  return result;
}

SEXP ffi_relabel(SEXP spec, SEXP draws, SEXP options) {
  static const char *const methods[] = {[STEPHENS] = "stephens",
                                        [ECR] = "ecr",
                                        [PRA] = "pra",
                                        [ORDERING] = "aic",
                                        NULL};
  mixture_pass pass = unpack_pass(spec, draws, options);
  SEXP result = PROTECT(Rf_allocMatrix(INTSXP, (int)pass.draws.count,
                                       (int)pass.data->spec.components));
  find_permutations(
      &pass, (relabel_method)choice_field(options, "method", methods),
      (size_t)*index_field(options, "pivot", 1, pass.draws.count),
      (size_t)*index_field(options, "by", 1, pass.data->spec.size + 1),
      INTEGER(result));
  UNPROTECT(1);
  return result;
}

SEXP ffi_permute_labels(SEXP draws, SEXP options) {
  const draws_view from = view_draws(draws);
  const size_t labels = count_field(options, "k");
  require(labels > 0 && from.variables % labels == 1 % labels, "draws");
  SEXP result = PROTECT(
      new_array((size_t[]){from.iterations, from.chains, from.variables}, 3));
  permute_labels(
      &from, labels,
      index_field(options, "permutations", labels * from.count, labels),
      REAL(result));
  Rf_setAttrib(result, R_DimNamesSymbol, Rf_getAttrib(draws, R_DimNamesSymbol));
  UNPROTECT(1);
  return result;
}
