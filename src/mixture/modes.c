#include "mixture/modes.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/components.h"
#include "posterior/assignment.h"
#include "runtime/host.h"

enum {
  MOST_MODES = 8,
  PAIRS = 128,
  MEASURING_DRAWS = 150,
  GLANCING_DRAWS = 16
};

/* Modes this far below the best are dropped, and chains start in those this
 * near. */
static const double NEGLIGIBLE = 12, RIVAL = 3;

/* The emptied mode is dropped if its mass seems this far below the best's. */
static const double NEGLIGIBLE_MASS = 7;

typedef struct {
  double density, log_volume;
  double together[PAIRS]; /* the chance that some pairs of rows share a
                             component */
  matrix totals;
  matrix centre,
      spread; /* each component's coordinates, and then its log weight */
} mode;

struct mode_list {
  mode modes[MOST_MODES];
  size_t count;
  double margin;
  mode *emptied; /* NULL, or the last */
  bool is_measured;
  matrix point, jumped;
  assignment *solver;
  double *gain;
  size_t
      *matches[3]; /* for each slot of a mode, the label that is nearest it */
};

mode_list *modes_new(const mixture_spec *spec, bool is_for_sample) {
  const size_t k = spec->components;
  mode_list *self = NEW(mode_list, 1);
  *self =
      (mode_list){.margin = is_for_sample ? INFINITY : NEGLIGIBLE,
                  .point = matrix_new(spec->dim + 1, k),
                  .jumped = matrix_new(spec->dim + 1, k),
                  .solver = assignment_new(k),
                  .gain = NEW(double, k *k),
                  .matches = {NEW(size_t, k), NEW(size_t, k), NEW(size_t, k)}};
  for (mode *own = self->modes; own < self->modes + MOST_MODES; own++)
    *own = (mode){.totals = matrix_new(spec->features, k),
                  .centre = matrix_new(spec->dim + 1, k),
                  .spread = matrix_new(spec->dim + 1, k)};
  return self;
}

void modes_clear(mode_list *self) {
  self->count = 0;
  self->emptied = NULL;
  self->is_measured = false;
}

static void describe(const matrix *responsibilities, double *together) {
  rng random = rng_new(0, 0);
  for (size_t i = 0; i < PAIRS; i++) {
    const size_t a = rng_bits(&random) % responsibilities->rows,
                 b = rng_bits(&random) % responsibilities->rows;
    together[i] = 0;
    for (size_t k = 0; k < responsibilities->columns; k++)
      together[i] +=
          column(responsibilities, k)[a] * column(responsibilities, k)[b];
  }
}

static bool is_same(const double *a, const double *b) {
  size_t differences = 0;
  for (size_t i = 0; i < PAIRS; i++) differences += fabs(a[i] - b[i]) > 0.5;
  return differences == 0;
}

bool modes_is_negligible(const mode_list *self, double density) {
  return self->count > 0 && !(density > self->modes[0].density - self->margin);
}

/* The list is kept in falling order of density. */
const matrix *modes_offer(mode_list *self, const mixture_view *view,
                          double density) {
  mode *modes = self->modes;
  if (modes_is_negligible(self, density)) return NULL;
  double together[PAIRS];
  describe(&view->responsibilities, together);
  size_t at = 0;
  while (at < self->count && !is_same(modes[at].together, together)) at++;
  at = smaller(at, MOST_MODES - 1);
  if (at < self->count && !(density > modes[at].density)) return NULL;
  self->count = larger(self->count, at + 1);
  mode own = modes[at];
  own.density = isnan(density) ? -INFINITY : density;
  copy_vector(own.together, together, PAIRS);
  for (; at > 0 && modes[at - 1].density < density; at--)
    modes[at] = modes[at - 1];
  modes[at] = own;
  while (self->count > 1 &&
         modes_is_negligible(self, modes[self->count - 1].density))
    self->count--;
  return &modes[at].totals;
}

const matrix *modes_add_emptied(mode_list *self) {
  self->count = smaller(self->count + 1, MOST_MODES);
  self->emptied = self->modes + self->count - 1;
  self->emptied->density = -INFINITY;
  return &self->emptied->totals;
}

const matrix *modes_ranked(const mode_list *self, size_t rank) {
  return rank < self->count ? &self->modes[rank].totals : NULL;
}

const matrix *modes_pick(const mode_list *self, rng *random) {
  const mode *rivals[MOST_MODES] = {self->modes};
  size_t count = 1;
  for (size_t m = 1; m < self->count; m++) {
    if (self->modes[m].density > self->modes[0].density - RIVAL)
      rivals[count++] = self->modes + m;
  }
  return &rivals[rng_bits(random) % count]->totals;
}

static void save_point(const mixture_view *view, const matrix *point) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++) {
    spec->family->write_coordinates(component_at(view, k), column(point, k));
    column(point, k)[spec->dim] =
        column(&view->coefficients, k)[spec->features - 1];
  }
}

static void load_point(const mixture_view *view, const matrix *point) {
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++) {
    spec->family->read_coordinates(component_at(view, k), column(point, k));
    column(&view->coefficients, k)[spec->features - 1] =
        column(point, k)[spec->dim];
  }
  find_responsibilities(view);
}

static void measure(const mode_list *self, mode *own, const mixture_view *view,
                    int draws, rng *random) {
  const size_t size = self->point.stride * self->point.columns;
  double *mean = own->centre.values, *squares = own->spread.values;
  copy_vector(view->totals.values, own->totals.values,
              own->totals.stride * own->totals.columns);
  fit_components(view, NULL);
  zero_vector(squares, size);
  for (int draw = 1; draw <= draws && !stop_requested(); draw++) {
    fit_components(view, random);
    save_point(view, &self->point);
    for (size_t i = 0; i < size; i++) {
      const double change = self->point.values[i] - mean[i];
      mean[i] += change / draw;
      squares[i] += change * (self->point.values[i] - mean[i]);
    }
  }
  own->log_volume = 0;
  for (size_t i = 0; i < size; i++) {
    squares[i] = sqrt(squares[i] / draws + 1e-20);
    if (i % own->spread.stride < own->spread.rows)
      own->log_volume += log(squares[i]);
  }
}

/* By Laplace's method, up to a constant. */
static double log_mass(const mode *own, const mixture_view *view) {
  load_point(view, &own->centre);
  double total = 0, rows = 0;
  for (size_t k = 0; k < own->centre.columns; k++) {
    total += exp(column(&own->centre, k)[own->centre.rows - 1]);
    rows += column(&own->totals, k)[own->totals.rows - 1];
  }
  /* Mean log weights do not quite sum to 1. */
  return log_likelihood(view) - rows * log(total) + log_prior(view) +
         own->log_volume;
}

/* Drops the emptied mode if its log mass trails the best's by over `margin`.
 * Otherwise that gap stands for its density. */
static void weigh_emptied(mode_list *self, const mixture_view *view,
                          double margin) {
  if (!self->emptied) return;
  const double gap =
      log_mass(self->emptied, view) - log_mass(self->modes, view);
  self->emptied->density = self->modes[0].density + gap;
  if (gap > -margin) return;
  self->count--;
  self->emptied = NULL;
}

void modes_measure(mode_list *self, const mixture_view *view, rng *random) {
  /* A glance is usually enough to rule the emptied mode out. */
  if (self->emptied) {
    measure(self, self->modes, view, GLANCING_DRAWS, random);
    measure(self, self->emptied, view, GLANCING_DRAWS, random);
    weigh_emptied(self, view, 2 * NEGLIGIBLE_MASS + (double)self->point.rows);
  }
  if (self->count == 1) return;
  for (size_t m = 0; m < self->count; m++)
    measure(self, self->modes + m, view, MEASURING_DRAWS, random);
  weigh_emptied(self, view, NEGLIGIBLE_MASS);
  self->is_measured = self->count > 1;
}

/* The mode and labelling that make the point likeliest, were coordinates
 * normal. */
static size_t nearest_mode(const mode_list *self, const matrix *point,
                           size_t *labels) {
  const size_t count = point->columns;
  size_t nearest = 0, *own_labels = self->matches[2];
  double best = -INFINITY;
  for (size_t m = 0; m < self->count; m++) {
    const mode *own = self->modes + m;
    for (size_t i = 0; count > 0 && i < count * count; i++) {
      const double *x = column(point, i / count),
                   *centre = column(&own->centre, i % count),
                   *spread = column(&own->spread, i % count);
      double squares = 0;
      for (size_t j = 0; j < point->rows; j++)
        squares += square((x[j] - centre[j]) / spread[j]);
      self->gain[i] = squares < 1e100 ? -squares : -1e100;
    }
    assign_labels(self->solver, self->gain, own_labels);
    double total = -2 * own->log_volume;
    for (size_t slot = 0; slot < count; slot++)
      total += self->gain[own_labels[slot] * count + slot];
    if (total <= best) continue;
    best = total;
    nearest = m;
    memcpy(labels, own_labels, count * sizeof *labels);
  }
  return nearest;
}

/* Each coordinate keeps its z-score, and the log weights are shifted and made
 * to sum to one again. Returns the log Jacobian. */
static double carry(const mode_list *self, const mode *from, const mode *to) {
  const size_t last = self->point.rows - 1, count = self->point.columns;
  double log_jacobian = 0, log_total = -INFINITY;
  for (size_t slot = 0; slot < count; slot++) {
    const double *x = column(&self->point, self->matches[0][slot]);
    double *y = column(&self->jumped, self->matches[0][slot]);
    for (size_t j = 0; j <= last; j++) {
      const double factor = j < last ? column(&to->spread, slot)[j] /
                                           column(&from->spread, slot)[j]
                                     : 1;
      y[j] = column(&to->centre, slot)[j] +
             factor * (x[j] - column(&from->centre, slot)[j]);
      log_jacobian += log(factor);
    }
    log_total = log_add(log_total, y[last]);
  }
  for (size_t k = 0; k < count; k++)
    column(&self->jumped, k)[last] -= log_total;
  return log_jacobian;
}

bool modes_can_jump(const mode_list *self) {
  return self->is_measured;
}

/* The jump is undone by the one back, provided that the new point is nearest
 * the mode it aimed for, with the same labels. Otherwise it is refused. */
bool modes_jump(mode_list *self, const mixture_view *view, rng *random) {
  if (!modes_can_jump(self)) return false;
  save_point(view, &self->point);
  const size_t from = nearest_mode(self, &self->point, self->matches[0]);
  const size_t to = rng_bits(random) % self->count;
  if (to == from) return false;
  const double log_jacobian = carry(self, self->modes + from, self->modes + to);
  if (nearest_mode(self, &self->jumped, self->matches[1]) != to ||
      memcmp(self->matches[0], self->matches[1],
             self->point.columns * sizeof(size_t)) != 0) {
    return false;
  }
  const double before = log_likelihood(view) + log_prior(view);
  load_point(view, &self->jumped);
  const bool is_accepted =
      rng_uniform(random) <
      accept_chance(log_likelihood(view) + log_prior(view) - before +
                    log_jacobian);
  if (!is_accepted) load_point(view, &self->point);
  return is_accepted;
}
