#include "skill/skill.h"
#include "ffi/ffi.h"
#include "skill/pointwise.h"
#include "skill/popularity.h"
#include "skill/score.h"
#include "skill/skip.h"

static const char *const SIDE_NAMES[SIDES] = {
    [USERS] = "users", [PROBLEMS] = "problems"};

static const cell_state *unpack_states(SEXP solved) {
  require(TYPEOF(solved) == LGLSXP, "solved");
  const size_t count = length_of(solved);
  const int *given = LOGICAL_RO(solved);
  cell_state *state = NEW(cell_state, count);
  for (size_t i = 0; i < count; i++)
    state[i] = given[i] == NA_LOGICAL ? CELL_UNAVAILABLE
               : given[i]             ? CELL_SOLVED
                                      : CELL_FAILED;
  return state;
}

static judge_spec unpack_records(SEXP list) {
  const size_t problems = length_of(field(list, "label"));
  judge_spec spec = {.cells = length_of(field(list, "solved")),
                     .state = unpack_states(field(list, "solved")),
                     .label = real_field(list, "label", problems),
                     .label_sd = real_field(list, "label_sd", problems),
                     .rated = index_field(list, "rated", problems, 2),
                     .origin = number_field(list, "origin"),
                     .skill_df = number_field(list, "skill_df"),
                     .logit = flag_field(list, "logit"),
                     .own_sigmas = flag_field(list, "own_sigmas")};
  for (int side = 0; side < SIDES; side++) {
    SEXP own = field(list, SIDE_NAMES[side]);
    const size_t count = spec.count[side] =
        length_of(field(own, "level_guess"));
    require(count > 0 && (side == USERS || count == problems), "level_guess");
    spec.level_guess[side] = real_field(own, "level_guess", count);
    spec.member[side] = index_field(own, "of_cell", spec.cells, count);
  }
  if (!Rf_isNull(field(list, "gap"))) {
    spec.gap = real_field(list, "gap", spec.count[USERS]);
    require(spec.gap[0] == 0 && spec.count[USERS] > 1 &&
                !Rf_isNull(field(list, "popularity")),
            "gap");
  }
  return spec;
}

static band_side unpack_band(SEXP side, size_t count, size_t others) {
  const int *bounds =
      index_field(side, "bounds", count * ROW_BOUNDS, others + 1);
  for (size_t i = 0; i < count * ROW_BOUNDS; i++) {
    require(i % ROW_BOUNDS == 0 || bounds[i] >= bounds[i - 1], "bounds");
  }
  return (band_side){index_field(side, "position", count, count), bounds};
}

static const judge *unpack_skipping(SEXP list, const judge_spec *records) {
  const size_t *count = records->count;
  const skip_spec spec = {.sides = {unpack_band(field(list, "users"),
                                                count[USERS], count[PROBLEMS]),
                                    unpack_band(field(list, "problems"),
                                                count[PROBLEMS], count[USERS])},
                          .compulsory = flag_field(list, "compulsory"),
                          .prior_skips = number_field(list, "prior_skips"),
                          .skip_guess =
                              real_field(list, "skip_guess", count[USERS])};
  return skip_judge(records, &spec);
}

static const judge *unpack_popularity(SEXP list, const judge_spec *records) {
  static const char *const failures[] = {[NO_FAILURES] = "none",
                                         [SOME_FAILURES] = "some",
                                         [ALL_FAILURES] = "all",
                                         NULL};
  popularity_spec spec = {
      .failures = (failure_record)choice_field(list, "failures", failures),
      .interests = count_field(list, "interests"),
      .offered = index_field(list, "offered", records->count[PROBLEMS], 2),
      .practice = number_field(list, "practice"),
      .form_sd = number_field(list, "form_sd")};
  require(spec.interests > 0, "interests");
  for (int side = 0; side < SIDES; side++) {
    SEXP own = field(list, SIDE_NAMES[side]);
    spec.mix[side] =
        real_field(own, "mix", records->count[side] * spec.interests);
    spec.weight_guess[side] =
        real_field(own, "weight_guess", records->count[side]);
  }
  return popularity_judge(records, &spec);
}

static const judge *unpack_judge(SEXP list) {
  const judge_spec records = unpack_records(list);
  SEXP popularity = field(list, "popularity");
  return Rf_isNull(popularity) ? unpack_skipping(field(list, "skip"), &records)
                               : unpack_popularity(popularity, &records);
}

model unpack_skill(SEXP list) {
  return skill_model(unpack_judge(list));
}

SEXP ffi_skill_log_lik(SEXP spec, SEXP draws, SEXP options) {
  const judge *data = unpack_judge(spec);
  const draws_view view = view_draws(draws);
  require(view.variables >= data->parameters.outputs, "draws");
  SEXP result =
      PROTECT(new_array((size_t[]){view.count, data->spec.count[USERS]}, 2));
  user_log_likelihoods(data, &view, threads_field(options), REAL(result));
  UNPROTECT(1);
  return result;
}

SEXP ffi_score_users(SEXP spec, SEXP draws, SEXP options) {
  const judge *data = unpack_judge(spec);
  const draws_view view = view_draws(draws);
  const size_t points = count_field(options, "points");
  require(view.variables >= data->parameters.outputs, "draws");
  SEXP result =
      PROTECT(new_array((size_t[]){points * view.count, data->spec.count[USERS],
                                   data->traits[USERS].count},
                        3));
  score_users(data, &view, points, threads_field(options), REAL(result));
  UNPROTECT(1);
  return result;
}
