#include "mixture/search.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/components.h"
#include "runtime/host.h"

enum { MOST_EM_STEPS = 25, ROWS_COMPARED = 3 };
static const double EM_TOLERANCE = 0.05;

static size_t pick(size_t count, rng *random) {
  return (size_t)(rng_uniform(random) * (double)count);
}

/* From totals to the totals at a mode; returns its log density. */
static double run_em(const mixture_view *view) {
  double before = -INFINITY, density = -INFINITY;
  for (int step = 0; step < MOST_EM_STEPS && !stop_requested(); step++) {
    fit_components(view, NULL);
    find_responsibilities(view);
    density = log_likelihood(view) + log_prior(view);
    expect_totals(view);
    if (density - before < EM_TOLERANCE) break;
    before = density;
  }
  return density;
}

/* Half of the new component is the row, and half the data as a whole, since one
 * row alone is too sharp to attract any other. */
static void seed_component(const mixture_view *view, size_t k, size_t row,
                           const double *sums) {
  const mixture_spec *spec = &view->data->spec;
  const double share = sums[spec->features - 1] / (double)spec->components / 2;
  for (size_t f = 0; f < spec->features; f++) {
    column(&view->totals, k)[f] = share * (column(&view->data->by_row, row)[f] +
                                           sums[f] / sums[spec->features - 1]);
  }
}

static size_t badly_explained_row(const mixture_view *view, rng *random) {
  size_t worst = 0;
  double widest = -INFINITY;
  for (int i = 0; i < ROWS_COMPARED; i++) {
    const size_t row = pick(view->responsibilities.rows, random);
    const double gap =
        view->data->spec.family->best_log_likelihood(
            &view->data->spec, column(&view->data->by_row, row)) -
        row_log_likelihood(view, row);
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

static void copy_totals(const matrix *to, const matrix *from) {
  copy_vector(to->values, from->values, from->stride * from->columns);
}

static void shuffle_into(const matrix *to, const matrix *from, rng *random) {
  for (size_t k = 0; k < from->columns; k++) {
    const size_t place = pick(k + 1, random);
    if (place < k) copy_vector(column(to, k), column(to, place), to->rows);
    copy_vector(column(to, place), column(from, k), to->rows);
  }
}

void find_main_mode(const mixture_view *view, const matrix *best, double *sums,
                    rng *random) {
  const size_t components = view->totals.columns;
  zero_vector(sums, view->totals.stride);
  kernels()->add_combination(sums, &view->data->by_row, view->data->weight);
  double highest = -INFINITY;
  for (size_t attempt = 0; attempt < 8 * components + 8 && !stop_requested();
       attempt++) {
    if (attempt % (2 * components) == 0) {
      for (size_t k = 0; k < components; k++) {
        seed_component(view, k, pick(view->responsibilities.rows, random),
                       sums);
      }
    } else {
      copy_totals(&view->totals, best);
      fit_components(view, NULL);
      find_responsibilities(view);
      const size_t k =
          attempt % 2 ? least_needed(view) : pick(components, random);
      seed_component(view, k, badly_explained_row(view, random), sums);
    }
    const double density = run_em(view);
    if (attempt == 0 || density > highest) copy_totals(best, &view->totals);
    highest = fmax(density, highest);
  }
  shuffle_into(&view->totals, best, random);
  fit_components(view, random);
}
