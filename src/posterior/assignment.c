#include "posterior/assignment.h"

#include <math.h>
#include <stdbool.h>

#include "runtime/host.h"

/* The Hungarian method, by shortest augmenting paths. Index `size` is a spare
 * slot, from which each new label sets out, and also stands for no label. */
struct assignment {
  size_t size;
  double *label_price, *slot_price, *distance;
  size_t *holder, *came_from;
  bool *reached;
};

assignment *assignment_new(size_t size) {
  assignment *self = NEW(assignment, 1);
  *self = (assignment){size,
                       NEW(double, size),
                       NEW(double, size + 1),
                       NEW(double, size + 1),
                       NEW(size_t, size + 1),
                       NEW(size_t, size + 1),
                       NEW(bool, size + 1)};
  return self;
}

/* Reaches the nearest new slot from `slot`, adjusting the prices on the way. */
static size_t extend_path(const assignment *self, const double *gain,
                          size_t slot) {
  const size_t size = self->size, label = self->holder[slot];
  size_t nearest = size;
  self->reached[slot] = true;
  for (size_t s = 0; s < size; s++) {
    if (self->reached[s]) continue;
    const double cost = -gain[label * size + s] - self->label_price[label] -
                        self->slot_price[s];
    if (cost < self->distance[s]) {
      self->distance[s] = cost;
      self->came_from[s] = slot;
    }
    if (nearest == size || self->distance[s] < self->distance[nearest])
      nearest = s;
  }
  const double step = self->distance[nearest];
  for (size_t s = 0; s <= size; s++) {
    if (self->reached[s]) {
      self->label_price[self->holder[s]] += step;
      self->slot_price[s] -= step;
    } else {
      self->distance[s] -= step;
    }
  }
  return nearest;
}

/* Most draws need no search: every label's best slot is its own. */
static bool assign_greedily(const assignment *self, const double *gain,
                            size_t *label_in) {
  const size_t size = self->size;
  for (size_t s = 0; s < size; s++) label_in[s] = size;
  for (size_t label = 0; label < size; label++, gain += size) {
    size_t best = 0;
    for (size_t s = 1; s < size; s++) best = gain[s] > gain[best] ? s : best;
    if (label_in[best] != size) return false;
    label_in[best] = label;
  }
  return true;
}

void assign_labels(assignment *self, const double *gain, size_t *label_in) {
  const size_t size = self->size;
  if (assign_greedily(self, gain, label_in)) return;
  for (size_t s = 0; s < size; s++) {
    self->holder[s] = size;
    self->label_price[s] = self->slot_price[s] = 0;
  }
  for (size_t label = 0; label < size; label++) {
    for (size_t s = 0; s <= size; s++) {
      self->distance[s] = INFINITY;
      self->came_from[s] = size;
      self->reached[s] = false;
    }
    size_t slot = size;
    self->holder[slot] = label;
    while (self->holder[slot] != size) slot = extend_path(self, gain, slot);
    for (; slot != size; slot = self->came_from[slot]) {
      self->holder[slot] = self->holder[self->came_from[slot]];
    }
  }
  for (size_t s = 0; s < size; s++) label_in[s] = self->holder[s];
}
