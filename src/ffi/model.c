#include "elliptical/elliptical.h"
#include "exam/exam.h"
#include "ffi/ffi.h"
#include "math/vector.h"

/* Points cross this boundary as users see them, with the model's origin added.
 */

static model unpack_elliptical(SEXP list) {
  elliptical_spec *spec = NEW(elliptical_spec, 1);
  spec->dim = count_field(list, "dim");
  spec->precision = real_field(list, "precision", spec->dim * spec->dim);
  spec->df = number_field(list, "df");
  return elliptical_model(spec);
}

static model unpack_exam(SEXP list) {
  const matrix sign = view_matrix(field(list, "sign"));
  require(sign.rows > 0, "sign");
  return exam_model(&(exam_spec){
      sign.rows, sign.columns, sign.values,
      real_field(list, "skill_guess", sign.rows),
      (size_t)*index_field(list, "anchor", 1, sign.columns),
      flag_field(list, "is_common"), flag_field(list, "has_guessing")});
}

model unpack_model(SEXP spec) {
  static const char *const names[] = {
      "skill", "mixture", "regression", "glm", "elliptical", "exam", NULL};
  static model (*const unpack[])(SEXP spec) = {
      unpack_skill, unpack_mixture,    unpack_regression,
      unpack_glm,   unpack_elliptical, unpack_exam};
  return unpack[choice_field(spec, "model", names)](spec);
}

void add_origin(const model *target, double sign, double *x) {
  if (target->origin)
    kernels()->add_scaled(x, sign, target->origin, target->dim);
}

double *unpack_points(const model *target, SEXP points, size_t count) {
  require(TYPEOF(points) == REALSXP && length_of(points) == count * target->dim,
          "point");
  double *x = NEW(double, count * target->dim);
  copy_vector(x, REAL_RO(points), count * target->dim);
  for (size_t i = 0; i < count; i++)
    add_origin(target, -1, x + i * target->dim);
  return x;
}

SEXP ffi_choose_kernels(SEXP limit) {
  return Rf_mkString(choose_path(CHAR(Rf_asChar(limit))));
}

SEXP ffi_describe(SEXP spec) {
  const model target = unpack_model(spec);
  const parameter_list *list = &target.parameters;
  const char *parts[] = {"coordinates", "dims", ""}, *names[MAX_PARAMETERS];
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, parts));
  SET_VECTOR_ELT(result, 0, Rf_ScalarReal((double)target.dim));
  SEXP dims =
      SET_VECTOR_ELT(result, 1, Rf_allocVector(VECSXP, (R_xlen_t)list->count));
  for (size_t i = 0; i < list->count; i++) {
    const parameter *own = list->items + i;
    int *dim = INTEGER(SET_VECTOR_ELT(
        dims, (R_xlen_t)i, Rf_allocVector(INTSXP, (R_xlen_t)own->rank)));
    for (size_t d = 0; d < own->rank; d++) dim[d] = (int)own->dims[d];
    names[i] = own->name;
  }
  Rf_setAttrib(dims, R_NamesSymbol, new_names(names, list->count));
  UNPROTECT(1);
  return result;
}

SEXP ffi_log_density(SEXP spec, SEXP point, SEXP options) {
  const model target = unpack_model(spec);
  const double *x = unpack_points(&target, point, 1);
  void *work = target.new_work(target.data);
  const char *names[] = {"value", "gradient", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *value = add_array(result, 0, (size_t[]){1}, 1),
         *gradient = add_array(result, 1, &target.dim, 1);
  zero_vector(gradient, target.dim);
  *value = target.log_density(work, x, gradient);
  if (!flag_field(options, "jacobian")) {
    double *slope = NEW(double, target.dim);
    *value -= target.log_jacobian(work, x, slope);
    kernels()->add_scaled(gradient, -1, slope, target.dim);
  }
  UNPROTECT(1);
  return result;
}

SEXP ffi_constrain(SEXP spec, SEXP point) {
  const model target = unpack_model(spec);
  SEXP outputs = PROTECT(new_array(&target.parameters.outputs, 1));
  target.constrain(target.new_work(target.data),
                   unpack_points(&target, point, 1), REAL(outputs));
  UNPROTECT(1);
  return outputs;
}

/* The point, or a string that says what is wrong with the outputs. */
SEXP ffi_unconstrain(SEXP spec, SEXP outputs) {
  const model target = unpack_model(spec);
  require(TYPEOF(outputs) == REALSXP &&
              length_of(outputs) == target.parameters.outputs,
          "values");
  SEXP point = PROTECT(new_array(&target.dim, 1));
  const char *fault = target.unconstrain(target.new_work(target.data),
                                         REAL_RO(outputs), REAL(point));
  if (!fault) add_origin(&target, 1, REAL(point));
  UNPROTECT(1);
  return fault ? Rf_mkString(fault) : point;
}
