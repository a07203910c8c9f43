#include <string.h>

#include "ffi.h"
#include "kernels/kernels.h"
#include "models/elliptical.h"

static model unpack_elliptical(SEXP list) {
  elliptical_spec *spec = NEW(elliptical_spec, 1);
  spec->dim = count_field(list, "dim");
  spec->precision = real_field(list, "precision", spec->dim * spec->dim);
  spec->df = number_field(list, "df");
  return elliptical_model(spec);
}

model unpack_model(SEXP spec) {
  static const struct {
    const char *name;
    model (*unpack)(SEXP spec);
  } models[] = {{"skill", unpack_skill},
                {"newcomers", unpack_newcomers},
                {"mixture", unpack_mixture},
                {"sparse", unpack_sparse},
                {"elliptical", unpack_elliptical}};
  const char *name = text_field(spec, "model");
  size_t i = 0;
  while (strcmp(models[i].name, name) != 0) {
    require(++i < sizeof models / sizeof *models, "model");
  }
  return models[i].unpack(spec);
}

SEXP ffi_choose_kernels(SEXP limit) {
  choose_kernels(CHAR(Rf_asChar(limit)));
  return Rf_mkString(kernels->name);
}

/* `points` has a column a point. */
SEXP ffi_log_density(SEXP spec, SEXP points) {
  const model target = unpack_model(spec);
  const size_t dims[] = {target.dim, length_of(points) / target.dim};
  require(TYPEOF(points) == REALSXP && length_of(points) % target.dim == 0,
          "points");
  void *work = target.new_work(target.data);
  const char *names[] = {"value", "gradient", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *value = add_array(result, 0, dims + 1, 1);
  double *gradient = add_array(result, 1, dims, 2);
  memset(gradient, 0, length_of(points) * sizeof *gradient);
  for (size_t i = 0; i < dims[1]; i++) {
    const size_t at = i * target.dim;
    value[i] = target.log_density(work, REAL_RO(points) + at, gradient + at);
    R_CheckUserInterrupt();
  }
  UNPROTECT(1);
  return result;
}

SEXP ffi_constrain(SEXP spec, SEXP point) {
  const model target = unpack_model(spec);
  require(TYPEOF(point) == REALSXP && length_of(point) == target.dim, "point");
  void *work = target.new_work(target.data);
  SEXP outputs = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)target.outputs));
  target.constrain(work, REAL_RO(point), REAL(outputs));
  UNPROTECT(1);
  return outputs;
}
