#include "models/mixture.h"

#include "math/pace.h"
#include "math/scalar.h"
#include "models/mixture-components.h"
#include "models/mixture-gibbs.h"
#include "models/mixture-search.h"
#include "runtime/memory.h"

/* The search for a start reads about this many rows a component. */
enum { SEARCH_ROWS = 500 };

enum { FRESH_EVERY = 8 };

static const double FEWEST_SWEEPS = 3, BUDGET_NANOSECONDS = 1.5e5;

typedef struct {
  const mixture_rows *all, *some;
} mixture_data;

typedef struct {
  mixture_view view, search;
  matrix best;
  double *sums;
  allocation *allocation;
  bool allocated; /* for the point that the last exact move left */
  size_t sweeps;
  pace *pace; /* of each component's size */
} mixture_work;

static void *new_work(const void *shared) {
  const mixture_data *data = shared;
  const mixture_spec *spec = &data->all->spec;
  mixture_work *self = NEW(mixture_work, 1);
  *self = (mixture_work){.view = mixture_view_new(data->all),
                         .search = mixture_view_new(data->some),
                         .best = matrix_new(spec->features, spec->components),
                         .sums = NEW(double, padded(spec->features)),
                         .allocation = allocation_new(data->all),
                         .sweeps = 1,
                         .pace = NEW(pace, spec->components)};
  return self;
}

static double log_density(void *work, const double *x, double *gradient) {
  mixture_work *self = work;
  self->allocated = false;
  read_coordinates(&self->view, x);
  find_shares(&self->view);
  const double density = log_likelihood(&self->view) + log_prior(&self->view);
  expect_totals(&self->view);
  write_gradient(&self->view, x, gradient);
  return density;
}

static void start(void *work, rng *random, double *x) {
  const mixture_work *self = work;
  find_main_mode(&self->search, &self->best, self->sums, random);
  write_coordinates(&self->search, x);
}

static void constrain(void *work, const double *x, double *outputs) {
  const mixture_work *self = work;
  if (!self->allocated) read_coordinates(&self->view, x);
  write_outputs(&self->view, outputs);
}

static void reallocate(mixture_work *self, rng *random) {
  find_shares(&self->view);
  allocate_rows(self->allocation, &self->view, random);
  self->allocated = true;
}

/* Overlapping components mix slowly, and then need many sweeps for one useful
 * draw. Take about as many as the slowest weight needs, within a budget. */
static void tune_sweeps(mixture_work *self) {
  const matrix *totals = &self->view.totals;
  double slowest = FEWEST_SWEEPS;
  for (size_t k = 0; k < totals->columns; k++) {
    pace_add(&self->pace[k], column(totals, k)[totals->rows - 1]);
    slowest = fmax(slowest, 0.8 * pace_time(&self->pace[k]));
  }
  const double rows = (double)self->view.shares.rows,
               features = (double)totals->rows;
  const double nanoseconds = (double)totals->columns *
                             (40 * features + rows * (3 + features / 16) + 300);
  self->sweeps =
      (size_t)fmax(1, fmin(slowest, BUDGET_NANOSECONDS / nanoseconds));
}

static double exact_moves(void *work, rng *random, bool adapting, double *x) {
  mixture_work *self = work;
  if (!self->allocated) {
    read_coordinates(&self->view, x);
    reallocate(self, random);
  }
  for (size_t left = self->sweeps; left > 0; left--) {
    /* Reflections alone would keep their distance from the centre. */
    const bool fresh = left % FRESH_EVERY == 1;
    (fresh ? fit_components : reflect_components)(&self->view, random);
    reallocate(self, random);
    if (adapting) tune_sweeps(self);
  }
  write_coordinates(&self->view, x);
  return log_likelihood(&self->view) + log_prior(&self->view);
}

model mixture_model(const mixture_spec *spec) {
  const size_t every = spec->rows / (SEARCH_ROWS * spec->components) + 1;
  mixture_data *data = NEW(mixture_data, 1);
  data->all = mixture_rows_new(spec, 1);
  data->some = every == 1 ? data->all : mixture_rows_new(spec, every);
  return (model){.dim = mixture_dim(spec),
                 .outputs = spec->components * (component_size(spec) + 1),
                 .data = data,
                 .new_work = new_work,
                 .log_density = log_density,
                 .start = start,
                 .constrain = constrain,
                 .exact_moves = exact_moves,
                 .sweeps = 1};
}
