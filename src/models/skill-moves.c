#include "models/skill-moves.h"

#include "math/scalar.h"
#include "math/slice.h"
#include "math/vector.h"
#include "models/skill-prior.h"
#include "runtime/memory.h"

static const double FEW_USERS = 10;

/* A one-parameter group of maps of `x`. Returns the log Jacobian. */
typedef double (*symmetry)(const judge *data, double amount, double *x);

struct skill_mover {
  const judge *judge;
  row_reader *rows;
  symmetry move;
  bool reads_cells;
  const double *origin;
  double *moved, *unused_gradient;
  double log_jacobian;
};

skill_mover *mover_new(row_reader *rows) {
  const judge *data = rows->judge;
  skill_mover *self = NEW(skill_mover, 1);
  self->judge = data;
  self->rows = rows;
  self->moved = NEW(double, data->spec.dim);
  self->unused_gradient = NEW(double, data->spec.dim);
  return self;
}

static void add_to(double *x, size_t count, double amount) {
  for (size_t i = 0; i < count; i++) x[i] += amount;
}

/* Every problem more popular, and every user less active. */
static double trade(const judge *data, double amount, double *x) {
  const skill_side_spec *sides = data->spec.sides;
  add_to(x + sides[PROBLEMS].odds_at, sides[PROBLEMS].count, amount);
  add_to(x + sides[USERS].odds_at, sides[USERS].count, -amount);
  x[data->spec.activity_population] -= amount;
  return 0;
}

static double shift(const judge *data, double amount, double *x) {
  add_to(x, data->levels, amount);
  x[data->spec.skill_population] += amount;
  if (!data->popularity) return 0;
  return trade(data, amount * x[data->spec.popularity_population], x);
}

static double widen_sigmas(const judge *data, double log_factor, double *x) {
  const skill_side_spec *problems = &data->spec.sides[PROBLEMS];
  if (data->spec.log_sigma_at != ABSENT) {
    x[data->spec.log_sigma_at] += log_factor;
  } else {
    add_to(x + problems->log_sigma_at, problems->count, log_factor);
    x[data->spec.sigma_population] += log_factor;
  }
  return 0;
}

static double stretch(const judge *data, double log_factor, double *x) {
  const skill_spec *spec = &data->spec;
  const double factor = exp(log_factor);
  for (size_t i = 0; i < data->levels; i++) x[i] *= factor;
  x[spec->skill_population] *= factor;
  x[spec->skill_population + 1] += log_factor;
  widen_sigmas(data, log_factor, x);
  if (data->popularity) x[spec->popularity_population] /= factor;
  return (double)(data->levels + 1 - data->popularity) * log_factor;
}

/* A population's scale, with its members' distances from its location. */
static double spread(size_t at, double *members, size_t count,
                     double log_factor, double *x) {
  const double factor = exp(log_factor);
  for (size_t i = 0; i < count; i++)
    members[i] = x[at] + factor * (members[i] - x[at]);
  x[at + 1] += log_factor;
  return (double)count * log_factor;
}

static double spread_skills(const judge *data, double amount, double *x) {
  return spread(data->spec.skill_population, x, data->spec.sides[USERS].count,
                amount, x);
}

static double spread_sigmas(const judge *data, double amount, double *x) {
  const skill_side_spec *problems = &data->spec.sides[PROBLEMS];
  return spread(data->spec.sigma_population, x + problems->log_sigma_at,
                problems->count, amount, x);
}

static double spread_activities(const judge *data, double amount, double *x) {
  const skill_side_spec *users = &data->spec.sides[USERS];
  return spread(data->spec.activity_population, x + users->odds_at,
                users->count, amount, x);
}

static double spread_popularities(const judge *data, double log_factor,
                                  double *x) {
  const skill_side_spec *problems = &data->spec.sides[PROBLEMS];
  const size_t at = data->spec.popularity_population;
  const double factor = exp(log_factor);
  for (size_t q = 0; q < problems->count; q++) {
    const double mean = x[at] * level_of(data, PROBLEMS, q, x);
    x[problems->odds_at + q] =
        mean + factor * (x[problems->odds_at + q] - mean);
  }
  x[at + 1] += log_factor;
  return (double)problems->count * log_factor;
}

static double density_at(const skill_mover *self, const double *x) {
  const double prior = whole_prior(self->judge, x, self->unused_gradient);
  if (!self->reads_cells) return prior;
  rows_begin(self->rows, USERS, x);
  return prior + all_rows(self->rows, x, self->unused_gradient);
}

static double density_along(void *context, double amount) {
  skill_mover *self = context;
  copy_vector(self->moved, self->origin, self->judge->spec.dim);
  self->log_jacobian = self->move(self->judge, amount, self->moved);
  return self->log_jacobian + density_at(self, self->moved);
}

static void travel(skill_mover *self, symmetry move, double width, rng *random,
                   double *density, double *x) {
  self->move = move;
  slice_sample(density_along, self, 0, density, width, random);
  *density -= self->log_jacobian;
  copy_vector(x, self->moved, self->judge->spec.dim);
}

static void flat_moves(skill_mover *self, rng *random, double *x) {
  const judge *data = self->judge;
  const size_t problems = data->sides[PROBLEMS].spec.count;
  const double width = 1 / sqrt((double)problems);
  self->reads_cells = false;
  double density = density_at(self, x);
  if (data->popularity) travel(self, trade, 12 * width, random, &density, x);
  /* One fixed difficulty pins the scale. */
  if (data->levels < data->sides[USERS].spec.count + problems) return;
  travel(self, shift, 2 * width, random, &density, x);
  travel(self, stretch, 6 * width, random, &density, x);
}

/* Where members are vague, a population's scale and its members form a funnel.
 * These moves cross it, at the price of several passes over the cells. */
static void funnel_moves(skill_mover *self, rng *random, double *x) {
  const judge *data = self->judge;
  const double users = (double)data->sides[USERS].spec.count;
  const double width = 8 / sqrt((double)data->sides[PROBLEMS].spec.count);
  const bool skills = rng_uniform(random) * users < FEW_USERS;
  const bool sigmas =
      data->spec.log_sigma_at == ABSENT && rng_uniform(random) < 0.5;
  if (!skills && !sigmas) return;
  self->reads_cells = true;
  double density = density_at(self, x);
  if (skills) travel(self, spread_skills, 8 / sqrt(users), random, &density, x);
  if (skills && data->popularity) {
    travel(self, spread_activities, 16 / sqrt(users), random, &density, x);
    travel(self, spread_popularities, 2 * width, random, &density, x);
  }
  if (!sigmas) return;
  travel(self, widen_sigmas, width / 2, random, &density, x);
  travel(self, spread_sigmas, 2 * width, random, &density, x);
}

void mover_run(skill_mover *self, rng *random, double *x) {
  zero_vector(self->unused_gradient, self->judge->spec.dim);
  self->origin = x;
  flat_moves(self, random, x);
  funnel_moves(self, random, x);
}
