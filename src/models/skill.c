#include "models/skill.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "models/skill-leap.h"
#include "models/skill-moves.h"
#include "models/skill-pointwise.h"
#include "models/skill-prior.h"
#include "runtime/memory.h"

/* A small judge leaves the scales vague and slow to mix, but costs little. */
static const double SMALL_JUDGE = 300, MOST_SWEEPS = 8;

enum { USERS_A_PART = 64 };

typedef struct {
  const judge *judge;
  row_reader *rows;
  skill_mover *mover;
  double *unused_gradient;
} skill_work;

static void *new_work(const void *data) {
  skill_work *self = NEW(skill_work, 1);
  row_reader *rows = rows_new(data);
  *self = (skill_work){data, rows, mover_new(rows),
                       NEW(double, rows->judge->spec.dim)};
  return self;
}

static void begin_users(void *work, const double *x) {
  rows_begin(((skill_work *)work)->rows, USERS, x);
}

static void begin_problems(void *work, const double *x) {
  rows_begin(((skill_work *)work)->rows, PROBLEMS, x);
}

/* The whole density, with a gradient that lacks the problems' rows. */
static double by_users(void *work, const double *x, double *gradient) {
  const skill_work *self = work;
  begin_users(work, x);
  return all_rows(self->rows, x, gradient) +
         whole_prior(self->judge, x, gradient);
}

static double log_density_alone(void *work, const double *x) {
  return by_users(work, x, ((skill_work *)work)->unused_gradient);
}

static double log_density(void *work, const double *x, double *gradient) {
  const skill_work *self = work;
  const skill_spec *spec = &self->judge->spec;
  zero_vector(gradient, spec->dim);
  begin_problems(work, x);
  if (!isfinite(all_rows(self->rows, x, gradient))) return -INFINITY;
  /* The users' rows give the shared sigma its whole gradient. */
  if (spec->log_sigma_at != ABSENT) gradient[spec->log_sigma_at] = 0;
  return by_users(work, x, gradient);
}

static void start(void *work, rng *random, double *x) {
  const judge *data = ((skill_work *)work)->judge;
  for (size_t i = 0; i < data->spec.dim; i++) {
    const bool is_level = i < data->levels || i == data->spec.skill_population;
    x[i] = data->spec.start[i] + (is_level ? 0.03 : 0.3) * rng_normal(random);
  }
}

static void constrain(void *work, const double *x, double *outputs) {
  skill_outputs(((skill_work *)work)->judge, x, outputs);
}

static double exact_moves(void *work, rng *random, bool adapting, double *x) {
  (void)adapting;
  mover_run(((skill_work *)work)->mover, random, x);
  return NAN;
}

static size_t select_member(void *work, size_t member, size_t *coordinates) {
  row_reader *rows = ((skill_work *)work)->rows;
  const judge_side *side = &rows->judge->sides[rows->side];
  size_t dim = 0;
  if (side->level_at[member] != ABSENT) {
    coordinates[dim++] = side->level_at[member];
  }
  if (side->spec.odds_at != ABSENT) {
    coordinates[dim++] = side->spec.odds_at + member;
  }
  if (side->spec.log_sigma_at != ABSENT) {
    coordinates[dim++] = side->spec.log_sigma_at + member;
  }
  if (dim > 0) rows_select(rows, member);
  return dim;
}

static size_t select_unrated(void *work, size_t block, size_t *coordinates) {
  return select_member(work,
                       (size_t)((skill_work *)work)->judge->spec.unrated[block],
                       coordinates);
}

static double member_density(void *work, const double *x, double *gradient) {
  row_reader *rows = ((skill_work *)work)->rows;
  return row_likelihood(rows, x, gradient) +
         members_prior(rows->judge, rows->side, rows->member, rows->member + 1,
                       x, gradient);
}

static double propose_user(void *work, rng *random, double *x) {
  return leap_along_ridge(((skill_work *)work)->rows, random, x);
}

static size_t select_population(void *work, size_t block, size_t *coordinates) {
  const skill_spec *spec = &((skill_work *)work)->judge->spec;
  const size_t at[POPULATIONS] = {
      spec->skill_population, spec->sigma_population, spec->activity_population,
      spec->popularity_population};
  if (at[block] == ABSENT) return 0;
  coordinates[0] = at[block];
  coordinates[1] = at[block] + 1;
  return 2;
}

static double population_density(void *work, const double *x,
                                 double *gradient) {
  return whole_prior(((skill_work *)work)->judge, x, gradient);
}

static size_t select_sigma(void *work, size_t block, size_t *coordinates) {
  (void)block;
  coordinates[0] = ((skill_work *)work)->judge->spec.log_sigma_at;
  return coordinates[0] != ABSENT;
}

static double sigma_density(void *work, const double *x, double *gradient) {
  const skill_work *self = work;
  return other_side_terms(self->rows, x) +
         whole_prior(self->judge, x, gradient);
}

static double sigma_part(void *work, size_t part, const double *x,
                         double *gradient) {
  return some_rows(((skill_work *)work)->rows, part * USERS_A_PART,
                   (part + 1) * USERS_A_PART, x, gradient);
}

model skill_model(const skill_spec *spec) {
  enum { EXTRA_TURNS = 2, MOST_GROUPS = 4 + 2 * EXTRA_TURNS };
  const judge *data = judge_new(spec);
  const size_t users = spec->sides[USERS].count,
               problems = spec->sides[PROBLEMS].count;
  const bool skips = spec->sides[USERS].odds_at != ABSENT && !data->popularity;
  const block_group by_user = {.count = users,
                               .begin = begin_users,
                               .select = select_member,
                               .density = member_density,
                               .propose = skips ? propose_user : NULL};
  block_group *groups = NEW(block_group, MOST_GROUPS), *next = groups;
  *next++ = by_user;
  /* An unrated problem and its few solvers hold each other back, so they take
   * extra turns. */
  const bool many_unrated =
      spec->unrated_count > problems / 20 && spec->unrated_count < problems;
  for (int turn = 0; many_unrated && turn < EXTRA_TURNS; turn++) {
    *next++ = (block_group){.count = spec->unrated_count,
                            .begin = begin_problems,
                            .select = select_unrated,
                            .density = member_density};
    *next++ = by_user;
  }
  *next++ = (block_group){.count = problems,
                          .begin = begin_problems,
                          .select = select_member,
                          .density = member_density};
  *next++ = (block_group){.count = POPULATIONS,
                          .select = select_population,
                          .density = population_density};
  *next++ = (block_group){.count = 1,
                          .begin = begin_users,
                          .select = select_sigma,
                          .density = sigma_density,
                          .is_joint = true,
                          .parts = users / USERS_A_PART + 1,
                          .part = sigma_part};
  return (model){
      .dim = spec->dim,
      .outputs = spec->dim - data->levels + users + problems,
      .data = data,
      .new_work = new_work,
      .log_density = log_density,
      .log_density_alone = log_density_alone,
      .start = start,
      .constrain = constrain,
      .exact_moves = exact_moves,
      .groups = groups,
      .group_count = (size_t)(next - groups),
      .sweeps = (size_t)clamp(SMALL_JUDGE / (double)(users + problems) + 0.75,
                              1, MOST_SWEEPS)};
}
