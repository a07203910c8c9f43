#include "models/skill-newcomers.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "models/skill-pointwise.h"
#include "runtime/memory.h"

/* Users get a few moves against each draw, so that they keep up with it. */
enum { MOVES_A_DRAW = 4 };

typedef struct {
  model skill;
  const double *frozen;
  size_t count;
} newcomer_data;

typedef struct {
  const newcomer_data *data;
  void *skill;
  double *next;
  size_t moves;
} newcomer_work;

static const skill_side_spec *users_of(const newcomer_work *self) {
  return &((const judge *)self->data->skill.data)->spec.sides[USERS];
}

static const block_group *user_blocks(const void *work) {
  return ((const newcomer_work *)work)->data->skill.groups + USERS;
}

static void *new_work(const void *shared) {
  const newcomer_data *data = shared;
  newcomer_work *self = NEW(newcomer_work, 1);
  *self = (newcomer_work){data, data->skill.new_work(data->skill.data),
                          NEW(double, data->skill.dim), 0};
  return self;
}

static double log_density(void *work, const double *x, double *gradient) {
  const newcomer_work *self = work;
  return self->data->skill.log_density(self->skill, x, gradient);
}

static void start(void *work, rng *random, double *x) {
  const newcomer_work *self = work;
  self->data->skill.start(self->skill, random, x);
}

static void constrain(void *work, const double *x, double *outputs) {
  const newcomer_work *self = work;
  const judge *data = self->data->skill.data;
  const skill_side_spec *users = users_of(self);
  for (size_t n = 0; n < users->count; n++) {
    outputs[n] = data->spec.origin + x[n];
    outputs[users->count + n] =
        users->odds_at == ABSENT
            ? 0
            : logistic((data->popularity ? -1 : 1) * x[users->odds_at + n]);
  }
}

static double next_draw(void *work, rng *random, bool adapting, double *x) {
  (void)adapting;
  newcomer_work *self = work;
  if (self->moves++ % MOVES_A_DRAW > 0) return NAN;
  const model *skill = &self->data->skill;
  const skill_side_spec *users = users_of(self);
  const size_t draw = (size_t)(rng_uniform(random) * (double)self->data->count);
  skill_coordinates(skill->data, self->data->frozen + draw * skill->outputs, 1,
                    self->next);
  copy_vector(self->next, x, users->count);
  if (users->odds_at != ABSENT)
    copy_vector(self->next + users->odds_at, x + users->odds_at, users->count);
  copy_vector(x, self->next, skill->dim);
  user_blocks(work)->begin(self->skill, x);
  return NAN;
}

static size_t select_user(void *work, size_t user, size_t *coordinates) {
  return user_blocks(work)->select(((newcomer_work *)work)->skill, user,
                                   coordinates);
}

static double user_density(void *work, const double *x, double *gradient) {
  return user_blocks(work)->density(((newcomer_work *)work)->skill, x,
                                    gradient);
}

model newcomers_model(const model *skill, const double *frozen, size_t count) {
  newcomer_data *data = NEW(newcomer_data, 1);
  *data = (newcomer_data){*skill, frozen, count};
  const size_t users = skill->groups[USERS].count;
  block_group *group = NEW(block_group, 1);
  /* There is no joint density to report, so do not spend a pass on one. */
  *group = (block_group){.count = users,
                         .select = select_user,
                         .density = user_density,
                         .is_joint = true};
  return (model){.dim = skill->dim,
                 .outputs = 2 * users,
                 .data = data,
                 .new_work = new_work,
                 .log_density = log_density,
                 .start = start,
                 .constrain = constrain,
                 .exact_moves = next_draw,
                 .groups = group,
                 .group_count = 1,
                 .sweeps = 1};
}
