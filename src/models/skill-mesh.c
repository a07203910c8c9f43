#include "models/skill-mesh.h"

#include "math/interpolate.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/memory.h"

enum { MAX_NODES = 768, EITHER = 0, FAILED = 1 };

/* The spacing, in sigmas. The logistic curve is the smoother. */
static const double PROBIT_SPACING = 0.25, LOGIT_SPACING = 0.5;

/* Past this many sigmas, a failure's term is below 1e-8. */
static const double PROBIT_REACH = 5.7, LOGIT_REACH = 18.5;

typedef struct {
  size_t first, end;
} node_range;

/* Tables have a row of `nodes` values for each class of a side. */
struct skill_mesh {
  const judge *judge;
  size_t capacity, nodes;
  double spacing, first_level;
  float *level;
  double *running[2]; /* sums over the other side's classes before each */
  double *combined[2];
  float *weight[2];     /* by class of user */
  node_range *range[2]; /* where those weights are not zero */
  double *table;        /* by class of problem */
};

skill_mesh *mesh_new(const judge *data) {
  if (data->popularity || data->spec.log_sigma_at == ABSENT) return NULL;
  const judge_side *users = &data->sides[USERS],
                   *problems = &data->sides[PROBLEMS];
  const size_t classes = larger(users->classes, problems->classes);
  skill_mesh *self = NEW(skill_mesh, 1);
  self->judge = data;
  /* A node costs about as much as three cells. */
  self->capacity = smaller(MAX_NODES, problems->spec.count / 3);
  self->level = NEW(float, self->capacity);
  self->table = NEW(double, self->capacity * problems->classes);
  for (int kind = EITHER; kind <= FAILED; kind++) {
    self->running[kind] = NEW(double, self->capacity *(classes + 1));
    self->combined[kind] = NEW(double, self->capacity);
    self->weight[kind] = NEW(float, self->capacity * users->classes);
    self->range[kind] = NEW(node_range, users->classes);
  }
  return self;
}

/* Nodes are whole multiples of a spacing with few bits, so single precision
 * holds them exactly and they do not move with the ends of the range. */
static bool lay_nodes(skill_mesh *self, const double *x) {
  const judge *data = self->judge;
  const double wanted = exp(x[data->spec.log_sigma_at]) *
                        (data->spec.logit ? LOGIT_SPACING : PROBIT_SPACING);
  int exponent;
  const double fraction = frexp(wanted, &exponent);
  self->spacing = ldexp(floor(fraction * 256), exponent - 8);
  double lowest = INFINITY, highest = -INFINITY;
  for (size_t q = 0; q < data->sides[PROBLEMS].spec.count; q++) {
    const double level = level_of(data, PROBLEMS, q, x);
    if (!isfinite(level)) return false;
    lowest = level < lowest ? level : lowest;
    highest = level > highest ? level : highest;
  }
  const double first = floor(lowest / self->spacing) - STENCIL / 2.0;
  const double last = ceil(highest / self->spacing) + STENCIL / 2.0;
  if (!(last - first < (double)self->capacity && fabs(first) < 1e4))
    return false;
  self->nodes = (size_t)(last - first) + 1;
  self->first_level = first * self->spacing;
  for (size_t i = 0; i < self->nodes; i++) {
    self->level[i] = (float)((first + (double)i) * self->spacing);
  }
  return true;
}

static double position_of(const skill_mesh *self, float level) {
  return (level - self->first_level) / self->spacing;
}

static void spread_problems(const skill_mesh *self, const float *level,
                            size_t count, double *weights) {
  for (size_t q = 0; q < count; q++) {
    spread_point(weights, position_of(self, level[q]));
  }
}

static void sum_other_side(skill_mesh *self, int side, const double *x,
                           const float *level, const float *odds) {
  const judge_side *other = &self->judge->sides[1 - side];
  const size_t nodes = self->nodes;
  const cell_row shared = {.sharpness =
                               (float)exp(-x[self->judge->spec.log_sigma_at]),
                           .logit = self->judge->spec.logit};
  for (size_t c = 0; c < other->classes; c++) {
    const size_t first = other->class_start[c];
    const size_t count = other->class_start[c + 1] - first;
    double *sums[2];
    for (int kind = EITHER; kind <= FAILED; kind++) {
      sums[kind] = self->running[kind] + (c + 1) * nodes;
      if (c == 0) zero_vector(self->running[kind], nodes);
      copy_vector(sums[kind], sums[kind] - nodes, nodes);
    }
    if (side == USERS) {
      spread_problems(self, level + first, count, sums[EITHER]);
      copy_vector(sums[FAILED], sums[EITHER], nodes);
    } else {
      const cell_run users = {.count = count,
                              .level = level + first,
                              .odds = odds ? odds + first : NULL};
      kernels->tabulate_cells(&shared, &users, self->level, nodes, sums[EITHER],
                              sums[FAILED]);
    }
  }
}

static void combine(const skill_mesh *self, int side, size_t own_class) {
  const size_t *bounds =
      self->judge->sides[side].class_bounds + own_class * ROW_BOUNDS;
  const size_t nodes = self->nodes, easy_end = bounds[0] * nodes,
               hard_start = bounds[1] * nodes, hard_end = bounds[2] * nodes,
               end = self->judge->sides[1 - side].classes * nodes;
  for (size_t i = 0; i < nodes; i++) {
    const double *either = self->running[EITHER] + i;
    const double *failed = self->running[FAILED] + i;
    self->combined[EITHER][i] = (either[hard_start] - either[easy_end]) +
                                (either[end] - either[hard_end]);
    self->combined[FAILED][i] = failed[hard_end] - failed[hard_start];
  }
}

static void store_weights(const skill_mesh *self, int kind, size_t user_class) {
  const double *weights = self->combined[kind];
  node_range range = {0, self->nodes};
  while (range.first < range.end && weights[range.first] == 0) range.first++;
  while (range.first < range.end && weights[range.end - 1] == 0) range.end--;
  self->range[kind][user_class] = range;
  for (size_t i = range.first; i < range.end; i++) {
    self->weight[kind][user_class * self->nodes + i] = (float)weights[i];
  }
}

bool mesh_build(skill_mesh *self, int side, const double *x, const float *level,
                const float *odds) {
  if (!lay_nodes(self, x)) return false;
  sum_other_side(self, side, x, level, odds);
  for (size_t c = 0; c < self->judge->sides[side].classes; c++) {
    combine(self, side, c);
    if (side == USERS) {
      store_weights(self, EITHER, c);
      store_weights(self, FAILED, c);
      continue;
    }
    for (size_t i = 0; i < self->nodes; i++) {
      self->table[c * self->nodes + i] =
          self->combined[EITHER][i] + self->combined[FAILED][i];
    }
  }
  return true;
}

size_t mesh_user_runs(const skill_mesh *self, size_t user, const cell_row *row,
                      cell_run *runs) {
  const size_t own_class = self->judge->sides[USERS].class_of[user];
  const double reach =
      (row->logit ? LOGIT_REACH : PROBIT_REACH) / row->sharpness;
  const size_t in_reach = (size_t)clamp(
      position_of(self, row->level + (float)reach) + 1, 0, (double)self->nodes);
  size_t count = 0;
  for (int kind = EITHER; kind <= FAILED; kind++) {
    node_range range = self->range[kind][own_class];
    if (kind == FAILED) range.end = smaller(range.end, in_reach);
    if (range.first >= range.end) continue;
    runs[count++] = (cell_run){
        .kind = kind == EITHER ? CELL_EITHER : CELL_FAILURE,
        .count = range.end - range.first,
        .level = self->level + range.first,
        .weight = self->weight[kind] + own_class * self->nodes + range.first};
  }
  return count;
}

bool mesh_problem_sum(const skill_mesh *self, size_t problem, float level,
                      cell_sum *sum) {
  const double position = position_of(self, level);
  if (!stencil_fits(position, self->nodes)) return false;
  const size_t own_class = self->judge->sides[PROBLEMS].class_of[problem];
  sum->value = interpolate(self->table + own_class * self->nodes, position,
                           &sum->by_level);
  sum->by_level /= self->spacing;
  return true;
}
