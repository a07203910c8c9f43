#include "skill/chances.h"
#include "ffi/ffi.h"
#include "math/scalar.h"

static draw_table unpack_table(SEXP list, const char *name, size_t draws,
                               size_t members) {
  const size_t count = length_of(field(list, name));
  if (count == 0) return (draw_table){0};
  require(count == draws || count == draws * members, name);
  const double *from = real_field(list, name, count);
  float *values = NEW(float, count);
  for (size_t i = 0; i < count; i++)
    values[i] = (float)clamp(from[i], -1e15, 1e15);
  return (draw_table){values, draws, count / draws};
}

static void unpack_rates(SEXP list, size_t users, size_t problems,
                         chance_query *query) {
  const size_t draws = query->skill.draws;
  query->problem_weight = unpack_table(list, "problem_weight", draws, problems);
  query->inverse_s_try = unpack_table(list, "inverse_s_try", draws, problems);
  query->stray = unpack_table(list, "stray", draws, 1);
  require(query->user_weight.values && query->problem_weight.values &&
              query->inverse_s_try.values && query->stray.values,
          "draws");
  query->interests = length_of(field(list, "user_mix")) / users;
  query->user_mix = real_field(list, "user_mix", query->interests * users);
  query->problem_mix =
      real_field(list, "problem_mix", query->interests * problems);
}

SEXP ffi_solve_chances(SEXP list) {
  const size_t draws = count_field(list, "draws"),
               pairs = length_of(field(list, "user"));
  require(draws > 0 && length_of(field(list, "group_start")) > 0, "draws");
  const size_t users = length_of(field(list, "skill")) / draws;
  const size_t problems = length_of(field(list, "difficulty")) / draws;
  const size_t groups = length_of(field(list, "group_start")) - 1;
  chance_query query = {
      .skill = unpack_table(list, "skill", draws, users),
      .difficulty = unpack_table(list, "difficulty", draws, problems),
      .inverse_sigma = unpack_table(list, "inverse_sigma", draws, problems),
      .user_weight = unpack_table(list, "user_weight", draws, users),
      .reach = unpack_table(list, "reach", draws, users),
      .r = unpack_table(list, "r", draws, 1),
      .user = index_field(list, "user", pairs, users),
      .problem = index_field(list, "problem", pairs, problems),
      .group_start = index_field(list, "group_start", groups + 1, pairs + 1),
      .pairs = pairs,
      .groups = groups,
      .seed = count_field(list, "seed"),
      .logit = flag_field(list, "logit"),
      .averages = flag_field(list, "averages"),
      .simulates = flag_field(list, "simulates")};
  require(users > 0 && query.inverse_sigma.values, "draws");
  if (query.reach.values) unpack_rates(list, users, problems, &query);
  SEXP result =
      PROTECT(new_array((size_t[]){query.averages ? 1 : draws, groups}, 2));
  solve_chances(&query, threads_field(list), REAL(result));
  UNPROTECT(1);
  return result;
}
