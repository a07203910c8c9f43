#include "ffi/ffi.h"
#include "regression/held-out.h"
#include "regression/search.h"

SEXP ffi_search_forward(SEXP list) {
  search_spec spec = {.x = view_matrix(field(list, "x")),
                      .targets = view_matrix(field(list, "targets")),
                      .terms = count_field(list, "terms"),
                      .steps = count_field(list, "steps")};
  require(spec.x.rows == spec.targets.rows && spec.steps <= spec.terms,
          "targets");
  spec.term = index_field(list, "term", spec.x.columns, spec.terms);
  spec.row = index_field(list, "row", spec.targets.columns, spec.x.rows);
  const char *names[] = {"order", "residuals", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *order =
      add_array(result, 0, (size_t[]){spec.steps, spec.targets.columns}, 2);
  search_forward(&spec, order,
                 add_array(result, 1,
                           (size_t[]){spec.steps + 1, spec.targets.columns},
                           2));
  UNPROTECT(1);
  return result;
}

static held_out_spec unpack_held_out(SEXP list) {
  held_out_spec spec = {.x = view_matrix(field(list, "x")),
                        .variances = view_matrix(field(list, "variances"))};
  require(spec.variances.rows == spec.x.columns, "variances");
  spec.y = real_field(list, "y", spec.x.rows);
  if (Rf_isNull(field(list, "shared"))) return spec;
  spec.shared = real_field(list, "shared", spec.x.rows * spec.x.rows);
  spec.small = real_field(list, "small", spec.variances.columns);
  return spec;
}

SEXP ffi_held_out_residuals(SEXP list) {
  const held_out_spec spec = unpack_held_out(list);
  const size_t dims[] = {spec.x.rows, spec.variances.columns};
  const char *names[] = {"residuals", "precisions", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *residuals = add_array(result, 0, dims, 2);
  held_out_residuals(&spec, threads_field(list), residuals,
                     add_array(result, 1, dims, 2));
  UNPROTECT(1);
  return result;
}

SEXP ffi_held_out_fits(SEXP list, SEXP importance) {
  const held_out_spec spec = unpack_held_out(list);
  const matrix weights = view_matrix(importance);
  require(weights.rows == spec.x.rows &&
              weights.columns == spec.variances.columns,
          "weights");
  SEXP result = PROTECT(new_array((size_t[]){spec.x.rows, spec.x.rows}, 2));
  held_out_fits(&spec, &weights, threads_field(list), REAL(result));
  UNPROTECT(1);
  return result;
}
