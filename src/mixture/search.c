#include "mixture/search.h"

#include <float.h>

#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/components.h"
#include "runtime/host.h"

enum { MOST_EM_STEPS = 25, EMPTYING_STEPS = 8, ROWS_COMPARED = 3 };
static const double EM_TOLERANCE = 0.05;

static size_t pick(size_t count, rng *random) {
  return (size_t)(rng_uniform(random) * (double)count);
}

static void copy_totals(const matrix *to, const matrix *from) {
  copy_vector(to->values, from->values, from->stride * from->columns);
}

/* From totals to a mode, which is offered to the list. If it `is_dear`, a climb
 * stops once it is too slow to matter. */
static void run_em(const mixture_view *view, mode_list *modes, bool is_dear) {
  double before = -INFINITY;
  for (int step = 1; !stop_requested(); step++) {
    fit_components(view, NULL);
    find_responsibilities(view);
    const double density = log_likelihood(view) + log_prior(view);
    if (is_dear &&
        modes_is_negligible(modes, density + (density - before) *
                                                 (MOST_EM_STEPS + 1 - step)))
      return;
    const bool is_last =
        step == MOST_EM_STEPS || !(density - before >= EM_TOLERANCE);
    const matrix *kept = is_last ? modes_offer(modes, view, density) : NULL;
    expect_totals(view);
    if (kept) copy_totals(kept, &view->totals);
    if (is_last) return;
    before = density;
  }
}

/* The new component is part the row and part the data as a whole, since one row
 * alone is too sharp to attract any other. The parts vary, as the best do. */
static void seed_component(const mixture_view *view, size_t k, size_t row,
                           const double *sums, rng *random) {
  const mixture_spec *spec = &view->data->spec;
  const double rows = sums[spec->features - 1],
               share = rows / (double)spec->components,
               whole = rng_uniform(random) < 0.5 ? 0.5 : 0.1;
  kernels()->multiply(column(&view->totals, k), whole * share / rows, sums,
                      NULL, view->totals.stride);
  add_row(view->data, row, (1 - whole) * share, column(&view->totals, k));
}

/* The worst of a few rows, or of all if `random` is NULL. */
static size_t badly_explained_row(const mixture_view *view, rng *random) {
  const size_t rows = view->responsibilities.rows;
  size_t worst = 0;
  double widest = -INFINITY;
  for (size_t i = 0; i < (random ? ROWS_COMPARED : rows); i++) {
    const size_t row = random ? pick(rows, random) : i;
    const double gap = view->data->best[row] - row_log_likelihood(view, row);
    if (gap > widest) worst = row;
    widest = fmax(gap, widest);
  }
  return worst;
}

/* The component whose rows the others would most nearly explain as well. */
static size_t least_needed(const mixture_view *view) {
  size_t least = 0;
  double lowest = INFINITY;
  for (size_t k = 0; k < view->responsibilities.columns; k++) {
    const double *share = column(&view->responsibilities, k);
    double need = 0;
    for (size_t n = 0; n < view->responsibilities.rows; n++) {
      need += view->data->weight[n] * share[n] / (1.01 - share[n]);
    }
    if (need < lowest) least = k;
    lowest = fmin(need, lowest);
  }
  return least;
}

static void go_to_best(const mixture_view *view, const mode_list *modes) {
  copy_totals(&view->totals, modes_ranked(modes, 0));
  fit_components(view, NULL);
  find_responsibilities(view);
}

/* The best mode, with its least needed component kept empty. */
static void add_emptied(const mixture_view *view, mode_list *modes) {
  go_to_best(view, modes);
  const size_t spare = least_needed(view);
  for (int step = 0; step < EMPTYING_STEPS && !stop_requested(); step++) {
    column(&view->coefficients, spare)[view->coefficients.rows - 1] = -DBL_MAX;
    find_responsibilities(view);
    expect_totals(view);
    zero_vector(column(&view->totals, spare), view->totals.rows);
    fit_components(view, NULL);
  }
  copy_totals(modes_add_emptied(modes), &view->totals);
}

static void shuffle_into(const matrix *to, const matrix *from, rng *random) {
  for (size_t k = 0; k < from->columns; k++) {
    const size_t place = pick(k + 1, random);
    if (place < k) copy_vector(column(to, k), column(to, place), to->rows);
    copy_vector(column(to, place), column(from, k), to->rows);
  }
}

static void sum_rows(const mixture_view *view, double *sums) {
  zero_vector(sums, view->totals.stride);
  for (size_t n = 0; n < view->responsibilities.rows; n++)
    add_row(view->data, n, view->data->weight[n], sums);
}

static void explore(const mixture_view *view, mode_list *modes, double *sums,
                    rng *random) {
  const size_t components = larger(view->totals.columns, 1),
               rows = view->responsibilities.rows;
  const size_t attempts = components == 1 ? 1 : 8 * components + 8;
  sum_rows(view, sums);
  modes_clear(modes);
  const mixture_spec *spec = &view->data->spec;
  if (spec->guess) {
    for (size_t k = 0; k < components; k++) {
      for (size_t i = 0; i < spec->features; i++)
        column(&view->totals, k)[i] =
            spec->guess[k * spec->features + i] * sums[spec->features - 1];
    }
    run_em(view, modes, false);
  }
  for (size_t attempt = 0; attempt < attempts && !stop_requested(); attempt++) {
    if (attempt % (2 * components) == 0) {
      for (size_t k = 0; k < components; k++)
        seed_component(view, k, pick(rows, random), sums, random);
    } else {
      go_to_best(view, modes);
      const size_t k =
          attempt % 2 ? least_needed(view) : pick(components, random);
      seed_component(view, k, badly_explained_row(view, random), sums, random);
    }
    run_em(view, modes, false);
  }
}

/* Climbs from each of a sample's modes on all the rows, and then tries a
 * component at the worst explained row, in case the sample missed its cluster.
 */
static void refine(const mixture_view *view, mode_list *modes,
                   const mode_list *rough, double *sums, rng *random) {
  modes_clear(modes);
  for (size_t rank = 0; modes_ranked(rough, rank); rank++) {
    copy_totals(&view->totals, modes_ranked(rough, rank));
    run_em(view, modes, true);
  }
  if (view->totals.columns == 1 || stop_requested()) return;
  sum_rows(view, sums);
  go_to_best(view, modes);
  seed_component(view, least_needed(view), badly_explained_row(view, NULL),
                 sums, random);
  run_em(view, modes, true);
}

struct mode_search {
  mixture_view sample;
  mode_list *rough; /* the sample's modes, or NULL if there is no sample */
  double *sums;
};

mode_search *search_new(const mixture_rows *all, const mixture_rows *sample) {
  mode_search *self = NEW(mode_search, 1);
  self->sums = NEW(double, padded(all->spec.features));
  if (sample) {
    self->sample = mixture_view_new(sample);
    self->rough = modes_new(&sample->spec, true);
  }
  return self;
}

void start_near_mode(const mode_search *self, const mixture_view *view,
                     mode_list *modes, rng *random) {
  if (self->rough) {
    explore(&self->sample, self->rough, self->sums, random);
    refine(view, modes, self->rough, self->sums, random);
  } else {
    explore(view, modes, self->sums, random);
  }
  if (view->totals.columns > 1 && !stop_requested()) add_emptied(view, modes);
  modes_measure(modes, view, random);
  shuffle_into(&view->totals, modes_pick(modes, random), random);
  fit_components(view, NULL);
  fit_components(view, random);
}
