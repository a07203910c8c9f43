#include "ffi.h"
#include "math/scalar.h"
#include "models/skill-newcomers.h"
#include "models/skill-pointwise.h"

/* The first of `count` coordinates of a parameter, if the model has it. */
static size_t find_coordinates(SEXP list, const char *parameter, size_t count) {
  SEXP layout = field(list, "layout");
  if (Rf_isNull(field(layout, parameter))) return ABSENT;
  const size_t at = count_field(layout, parameter);
  require(at + count <= count_field(list, "dim"), parameter);
  return at;
}

static skill_side_spec unpack_side(SEXP side, size_t others, size_t cells) {
  const size_t count = length_of(field(side, "position"));
  const int *bounds =
      index_field(side, "bounds", count * ROW_BOUNDS, others + 1);
  for (size_t i = 0; i < count * ROW_BOUNDS; i++) {
    require(i % ROW_BOUNDS == 0 || bounds[i] >= bounds[i - 1], "bounds");
  }
  return (skill_side_spec){
      .count = count,
      .position = index_field(side, "position", count, count),
      .bounds = bounds,
      .of_cell = index_field(side, "of_cell", cells, count),
      .log_sigma_at = ABSENT};
}

static void unpack_layout(SEXP list, skill_spec *spec) {
  skill_side_spec *users = &spec->sides[USERS],
                  *problems = &spec->sides[PROBLEMS];
  spec->skill_population = find_coordinates(list, "mu_pf", 2);
  spec->sigma_population = find_coordinates(list, "sigma0", 2);
  spec->activity_population = find_coordinates(list, "mu_a", 2);
  spec->popularity_population = find_coordinates(list, "slope", 2);
  const bool own_sigmas = spec->sigma_population != ABSENT;
  const size_t sigma_at =
      find_coordinates(list, "sigma", own_sigmas ? problems->count : 1);
  spec->log_sigma_at = own_sigmas ? ABSENT : sigma_at;
  problems->log_sigma_at = own_sigmas ? sigma_at : ABSENT;
  problems->odds_at = find_coordinates(list, "popularity", problems->count);
  const bool popularity = problems->odds_at != ABSENT;
  users->odds_at =
      find_coordinates(list, popularity ? "activity" : "q_skip", users->count);

  size_t levels = users->count;
  for (size_t q = 0; q < problems->count; q++) levels += spec->label_sd[q] > 0;
  require(levels < spec->dim && sigma_at != ABSENT &&
              spec->skill_population != ABSENT,
          "layout");
  require(!popularity || (users->odds_at != ABSENT &&
                          spec->activity_population != ABSENT &&
                          spec->popularity_population != ABSENT),
          "layout");
}

model unpack_skill(SEXP list) {
  SEXP users = field(list, "users"), problems = field(list, "problems");
  const size_t cells = length_of(field(list, "state"));
  const size_t user_count = length_of(field(users, "position"));
  const size_t problem_count = length_of(field(problems, "position"));
  const size_t unrated = length_of(field(list, "unrated"));
  const size_t dim = count_field(list, "dim");
  skill_spec spec = {
      .sides = {unpack_side(users, problem_count, cells),
                unpack_side(problems, user_count, cells)},
      .cells = cells,
      .state = index_field(list, "state", cells, STATES),
      .label = real_field(list, "label", problem_count),
      .label_sd = real_field(list, "label_sd", problem_count),
      .unrated = index_field(list, "unrated", unrated, problem_count),
      .unrated_count = unrated,
      .origin = number_field(list, "origin"),
      .logit = flag_field(list, "logit"),
      .skill_df = number_field(list, "skill_df"),
      .prior_skips = number_field(list, "prior_skips"),
      .dim = dim,
      .start = real_field(list, "start", dim),
      .transform = index_field(list, "transform", dim, TRANSFORMS)};
  unpack_layout(list, &spec);
  return skill_model(&spec);
}

model unpack_newcomers(SEXP list) {
  const model skill = unpack_skill(list);
  const size_t count = length_of(field(list, "frozen")) / skill.outputs;
  require(count > 0, "draws");
  return newcomers_model(
      &skill, real_field(list, "frozen", count * skill.outputs), count);
}

typedef struct {
  draws_view draws;
  row_reader **rows;
  double **x, **scratch, *out;
} pointwise_job;

enum { DRAWS_A_TASK = 16 };

static void score_draws(void *context, size_t task, size_t worker,
                        const atomic_bool *stop) {
  const pointwise_job *job = context;
  const size_t count = job->draws.count,
               end = smaller((task + 1) * DRAWS_A_TASK, count);
  for (size_t t = task * DRAWS_A_TASK; t < end && !atomic_load(stop); t++) {
    skill_coordinates(job->rows[worker]->judge, job->draws.values + t, count,
                      job->x[worker]);
    user_log_likelihoods(job->rows[worker], job->x[worker],
                         job->scratch[worker], job->out + t, count);
  }
}

SEXP ffi_skill_log_lik(SEXP spec, SEXP draws, SEXP options) {
  const model target = unpack_skill(spec);
  const judge *data = target.data;
  const size_t threads = larger(1, count_field(options, "cores"));
  pointwise_job job = {view_draws(draws), NEW(row_reader *, threads),
                       NEW(double *, threads), NEW(double *, threads), NULL};
  require(job.draws.variables >= target.outputs, "draws");
  for (size_t t = 0; t < threads; t++) {
    job.rows[t] = rows_new(data);
    job.x[t] = NEW(double, target.dim);
    job.scratch[t] = NEW(double, target.dim);
  }
  SEXP result = PROTECT(
      new_array((size_t[]){job.draws.count, data->sides[USERS].spec.count}, 2));
  job.out = REAL(result);
  run_tasks(score_draws, NULL, &job, job.draws.count / DRAWS_A_TASK + 1,
            threads);
  UNPROTECT(1);
  return result;
}
