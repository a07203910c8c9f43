#include "skill/popularity-mesh.h"

#include "math/vector.h"
#include "runtime/host.h"
#include "skill/kernels.h"

static const popularity_model *model_of(const rate_mesh *self) {
  return self->columns->judge->own;
}

rate_mesh rate_mesh_new(const rate_columns *columns) {
  const popularity_model *own = columns->judge->own;
  const size_t room = MAX_NODES + columns->all.count,
               sums = MAX_NODES * own->spec.interests;
  return (rate_mesh){
      .columns = columns,
      .run = {.weight = NEW(float, room),
              .tries = {NEW(float, room), NULL, NEW(float, room)}},
      .spread = NEW(double, sums),
      .interest_weight = NEW(float, sums)};
}

static void spread_columns(const rate_mesh *self, size_t first, size_t count,
                           const float *weight) {
  const popularity_model *own = model_of(self);
  const size_t interests = own->spec.interests;
  skill_kernels()->spread(
      &self->nodes, self->columns->all.tries.level + first, weight, count,
      own->sides[self->columns->side].mix + first * interests, interests,
      self->spread);
}

static void store_nodes(const rate_mesh *self, size_t first, size_t end) {
  const size_t interests = model_of(self)->spec.interests,
               stride = whole_blocks(self->nodes.count);
  for (size_t k = 0; k < interests; k++) {
    for (size_t i = first; i < end; i++)
      self->interest_weight[k * stride + i] =
          (float)self->spread[i * interests + k];
  }
}

void lay_mesh(rate_mesh *self) {
  const judge_spec *spec = &self->columns->judge->spec;
  const popularity_model *own = model_of(self);
  const rate_run *all = &self->columns->all;
  const float inverse_sigma = self->columns->shared.tries.inverse_sigma;
  /* Where skill plays no part, any spacing will do. */
  const double sigma = inverse_sigma == 0 ? 1 : 1 / fabs((double)inverse_sigma);
  if ((spec->own_sigmas && own->spec.failures == NO_FAILURES) ||
      !lay_nodes(&self->nodes, all->tries.level, all->count,
                 sigma * mesh_spacing(spec), smaller(MAX_NODES, all->count / 2),
                 self->run.tries.level)) {
    self->nodes.count = 0;
    return;
  }
  skill_kernels()->exponentiate(self->run.tries.odds, self->run.tries.level,
                                inverse_sigma, WIDEST_ODDS + STENCIL,
                                self->nodes.count);
  zero_vector(self->spread, self->nodes.count * own->spec.interests);
  spread_columns(self, 0, all->count, all->weight);
  store_nodes(self, 0, self->nodes.count);
}

bool respread(const rate_mesh *self, size_t column, float sign) {
  if (self->nodes.count == 0) return true;
  const rate_run *all = &self->columns->all;
  const double position = node_position(&self->nodes, all->tries.level[column]);
  if (!stencil_fits(position, self->nodes.count)) return false;
  spread_columns(self, column, 1, &(float){sign * all->weight[column]});
  store_nodes(self, first_node(position), first_node(position) + STENCIL);
  return true;
}

/* The nodes cover every cell, so those that were not available are taken back.
 */
void weigh_mesh(rate_mesh *self, size_t row) {
  const popularity_model *own = model_of(self);
  const popularity_side *side = own->sides + (1 - self->columns->side);
  const size_t interests = own->spec.interests,
               *start = side->start + row * CELL_LISTS;
  const rate_run *all = &self->columns->all;
  rate_run *run = &self->run;
  run->count = self->nodes.count;
  skill_kernels()->combine(run->weight, side->mix + row * interests, interests,
                           self->interest_weight, whole_blocks(run->count),
                           run->count);
  for (size_t i = start[UNAVAILABLE_CELLS]; i < start[CELL_LISTS];
       i++, run->count++) {
    const size_t column = side->other[i];
    run->tries.level[run->count] = all->tries.level[column];
    run->tries.odds[run->count] = all->tries.odds[column];
    run->weight[run->count] =
        -all->weight[column] * (side->exposure ? side->exposure[i] : 1);
  }
}
