#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ffi/ffi.h"

void fail(const char *format, ...) {
  char message[300];
  va_list values;
  va_start(values, format);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is above. */
  (void)vsnprintf(message, sizeof message, format, values);
  va_end(values);
  SEXP name = PROTECT(Rf_mkString("hmcfit"));
  SEXP text = PROTECT(Rf_mkString(message));
  SEXP call = PROTECT(Rf_lang2(Rf_install("fail_from_c"), text));
  Rf_eval(call, R_FindNamespace(name));
  UNPROTECT(3);
  Rf_error("%s", message);
}

size_t length_of(SEXP vector) {
  return (size_t)Rf_xlength(vector);
}

SEXP field(SEXP list, const char *name) {
  require(TYPEOF(list) == VECSXP, name);
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}

const double *real_field(SEXP list, const char *name, size_t count) {
  SEXP value = field(list, name);
  require(TYPEOF(value) == REALSXP && length_of(value) == count, name);
  return REAL_RO(value);
}

const int *index_field(SEXP list, const char *name, size_t count, size_t end) {
  SEXP value = field(list, name);
  require(TYPEOF(value) == INTSXP && length_of(value) == count, name);
  const int *index = INTEGER_RO(value);
  for (size_t i = 0; i < count; i++) {
    require(index[i] >= 0 && (size_t)index[i] < end, name);
  }
  return index;
}

double number_field(SEXP list, const char *name) {
  SEXP value = field(list, name);
  require(Rf_isNumeric(value) && length_of(value) == 1, name);
  return Rf_asReal(value);
}

size_t count_field(SEXP list, const char *name) {
  const double value = number_field(list, name);
  require(value >= 0 && value <= INT_MAX, name);
  return (size_t)value;
}

bool flag_field(SEXP list, const char *name) {
  return count_field(list, name) > 0;
}

const char *text_field(SEXP list, const char *name) {
  SEXP value = field(list, name);
  require(TYPEOF(value) == STRSXP && length_of(value) == 1, name);
  return CHAR(STRING_ELT(value, 0));
}

size_t choice_field(SEXP list, const char *name, const char *const *choices) {
  const char *given = text_field(list, name);
  size_t i = 0;
  while (strcmp(choices[i], given) != 0) require(choices[++i] != NULL, name);
  return i;
}

size_t threads_field(SEXP list) {
  const size_t cores = count_field(list, "cores");
  return cores > 0 ? cores : 1;
}

SEXP new_names(const char *const *names, size_t count) {
  SEXP result = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++)
    SET_STRING_ELT(result, (R_xlen_t)i, Rf_mkChar(names[i]));
  UNPROTECT(1);
  return result;
}

matrix view_matrix(SEXP x) {
  require(TYPEOF(x) == REALSXP && Rf_isMatrix(x), "matrix");
  const size_t rows = (size_t)Rf_nrows(x);
  return (matrix){(double *)REAL_RO(x), rows, (size_t)Rf_ncols(x), rows};
}

draws_view view_draws(SEXP draws) {
  SEXP shape = Rf_getAttrib(draws, R_DimSymbol);
  require(TYPEOF(draws) == REALSXP && length_of(shape) == 3, "draws");
  const size_t iterations = (size_t)INTEGER(shape)[0],
               chains = (size_t)INTEGER(shape)[1];
  require(iterations * chains > 0 && iterations * chains <= INT_MAX, "draws");
  return (draws_view){REAL_RO(draws), iterations, chains, iterations * chains,
                      (size_t)INTEGER(shape)[2]};
}
