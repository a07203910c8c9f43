#include "mixture/mixture.h"

#include "math/scalar.h"
#include "mixture/components.h"
#include "mixture/gibbs.h"
#include "mixture/search.h"
#include "runtime/host.h"

/* The search for a start reads about this many rows a component. */
enum { SEARCH_ROWS = 500 };

/* Reflections alone would keep their distance from the centre, so a fresh sweep
 * follows this many, and ends each draw. */
enum { REFLECTIONS = 7 };

/* With a collapsed move and this many coefficients, a fresh sweep costs several
 * others, and so is rarer, and need not end a draw. */
enum { MANY_COEFFICIENTS = 4000, LONGER_REFLECTIONS = 15 };

typedef struct {
  const mixture_rows *all, *sample; /* the second may be NULL */
} mixture_data;

typedef struct {
  mixture_view view;
  mode_search *search;
  mode_list *modes;
  allocation *allocation;
  bool allocated; /* for the point that the last exact move left */
  bool is_stale;  /* of the responsibilities */
  bool fresh_is_dear;
  size_t reflections; /* since the last fresh sweep */
} mixture_work;

static void *new_work(const void *shared) {
  const mixture_data *data = shared;
  const mixture_spec *spec = &data->all->spec;
  mixture_work *self = NEW(mixture_work, 1);
  *self = (mixture_work){.view = mixture_view_new(data->all),
                         .search = search_new(data->all, data->sample),
                         .modes = modes_new(spec, false),
                         .allocation = allocation_new(data->all)};
  self->fresh_is_dear = is_collapsed(self->allocation) &&
                        spec->features * spec->components > MANY_COEFFICIENTS;
  return self;
}

static double log_density(void *work, const double *x, double *gradient) {
  mixture_work *self = work;
  self->allocated = false;
  read_coordinates(&self->view, x);
  find_responsibilities(&self->view);
  const double density = log_likelihood(&self->view) + log_prior(&self->view);
  expect_totals(&self->view);
  write_gradient(&self->view, x, gradient);
  return density;
}

static void start(void *work, rng *random, double *x) {
  const mixture_work *self = work;
  start_near_mode(self->search, &self->view, self->modes, random);
  write_coordinates(&self->view, x);
}

static void jump(void *work, rng *random, double *x) {
  const mixture_work *self = work;
  if (!modes_can_jump(self->modes)) return;
  read_coordinates(&self->view, x);
  find_responsibilities(&self->view);
  if (modes_jump(self->modes, &self->view, random))
    write_coordinates(&self->view, x);
}

static void constrain(void *work, const double *x, double *outputs) {
  const mixture_work *self = work;
  if (!self->allocated) read_coordinates(&self->view, x);
  write_outputs(&self->view, outputs);
}

static const char *unconstrain(void *work, const double *outputs, double *x) {
  mixture_work *self = work;
  self->allocated = false;
  return unconstrain_outputs(&self->view, outputs, x);
}

static double log_jacobian(void *work, const double *x, double *gradient) {
  return coordinates_log_jacobian(&((mixture_work *)work)->view.data->spec, x,
                                  gradient);
}

static void fresh_sweep(mixture_work *self, rng *random) {
  allocate_collapsed(self->allocation, &self->view, random);
  fit_components(&self->view, random);
  find_responsibilities(&self->view);
  modes_jump(self->modes, &self->view, random);
  allocate_rows(self->allocation, &self->view, false, random);
  self->is_stale = false;
  self->reflections = 0;
}

/* With both halves reflected, the chain keeps going the way that it was, so a
 * second move of the allocation would only slow it. */
static void reflected_sweep(mixture_work *self, rng *random) {
  reflect_components(&self->view, random);
  allocate_collapsed(self->allocation, &self->view, random);
  self->reflections++;
  self->is_stale = is_collapsed(self->allocation);
  if (self->is_stale) return;
  find_responsibilities(&self->view);
  allocate_rows(self->allocation, &self->view, true, random);
}

/* Gibbs sampling: the allocation given the components, and the reverse. */
static double exact_moves(void *work, rng *random, bool adapting, size_t sweeps,
                          double *x) {
  mixture_work *self = work;
  if (!self->allocated) {
    read_coordinates(&self->view, x);
    allocation_clear(self->allocation, &self->view);
    find_responsibilities(&self->view);
    allocate_rows(self->allocation, &self->view, false, random);
    self->allocated = true;
  }
  for (size_t left = sweeps; left > 0 && !stop_requested(); left--) {
    const bool is_fresh = self->fresh_is_dear
                              ? self->reflections == LONGER_REFLECTIONS
                              : left % (REFLECTIONS + 1) == 1;
    (is_fresh ? fresh_sweep : reflected_sweep)(self, random);
  }
  if (self->is_stale) find_responsibilities(&self->view);
  const double density = log_likelihood(&self->view) + log_prior(&self->view);
  if (adapting || isnan(density)) write_coordinates(&self->view, x);
  return density;
}

model mixture_model(const mixture_spec *spec) {
  const size_t every =
      spec->rows / (SEARCH_ROWS * larger(spec->components, 4)) + 1;
  const double rows = (double)spec->rows, features = (double)spec->features;
  mixture_data *data = NEW(mixture_data, 1);
  data->all = mixture_rows_new(spec, 1);
  data->sample = every == 1 ? NULL : mixture_rows_new(spec, every);
  model self = {.dim = spec->components * (spec->dim + 1) - 1,
                .parameters = spec->parameters,
                .data = data,
                .new_work = new_work,
                .constrain = constrain,
                .unconstrain = unconstrain,
                .log_jacobian = log_jacobian,
                .log_density = log_density,
                .start = start,
                .jump = jump,
                .exact_moves = exact_moves,
                .sweep_work = (double)spec->components *
                              (spec->family->feature_work * features +
                               rows * (3 + (double)spec->width /
                                               (is_sparse(spec) ? 2 : 16)))};
  add_parameter(&self.parameters, (parameter){"pi", 1, {spec->components}});
  return self;
}
