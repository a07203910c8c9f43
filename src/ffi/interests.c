#include "skill/interests.h"
#include "ffi/ffi.h"

static interest_spec unpack_spec(SEXP list) {
  interest_spec spec = {
      .count = {count_field(list, "users"), count_field(list, "problems")},
      .cells = length_of(field(list, "user")),
      .interests = count_field(list, "interests")};
  require(spec.interests > 0, "interests");
  spec.member[USERS] = index_field(list, "user", spec.cells, spec.count[USERS]);
  spec.member[PROBLEMS] =
      index_field(list, "problem", spec.cells, spec.count[PROBLEMS]);
  return spec;
}

SEXP ffi_find_interests(SEXP list) {
  interest_spec spec = unpack_spec(list);
  spec.bands = count_field(list, "bands");
  spec.band = index_field(list, "band", spec.count[PROBLEMS], spec.bands);
  const char *names[] = {
      [USERS] = "users", [PROBLEMS] = "problems", [SIDES] = "gain", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  double *mix[SIDES];
  for (int side = 0; side < SIDES; side++)
    mix[side] = add_array(result, side,
                          (size_t[]){spec.interests, spec.count[side]}, 2);
  SET_VECTOR_ELT(result, SIDES, Rf_ScalarReal(find_interests(&spec, mix)));
  UNPROTECT(1);
  return result;
}

SEXP ffi_match_interests(SEXP list) {
  const interest_spec spec = unpack_spec(list);
  SEXP result =
      PROTECT(new_array((size_t[]){spec.interests, spec.count[USERS]}, 2));
  match_interests(
      &spec, real_field(list, "mix", spec.interests * spec.count[PROBLEMS]),
      real_field(list, "share", spec.interests), REAL(result));
  UNPROTECT(1);
  return result;
}
