#include "mixture/gibbs.h"

#include "math/variates.h"
#include "math/vector.h"
#include "runtime/host.h"

/* Few rows move in a sweep, so totals are corrected and not summed again. */
struct allocation {
  size_t singles;    /* the leading rows, whose weight is 1 */
  size_t *component; /* of each of those; one past the last means none yet */
  size_t *chosen, *movers;
  double *counts; /* for every other row, how many are in each component */
  matrix totals;
};

allocation *allocation_new(const mixture_rows *data) {
  const mixture_spec *spec = &data->spec;
  size_t singles = 0;
  while (singles < spec->rows && data->weight[singles] == 1) singles++;
  allocation *self = NEW(allocation, 1);
  *self = (allocation){singles,
                       NEW(size_t, singles),
                       NEW(size_t, singles),
                       NEW(size_t, singles + 1),
                       NEW(double, (spec->rows - singles) * spec->components),
                       matrix_new(spec->features, spec->components + 1)};
  for (size_t n = 0; n < singles; n++) self->component[n] = spec->components;
  return self;
}

static void move_row(const allocation *self, const mixture_rows *data,
                     size_t row, size_t k, double times) {
  add_row(data, row, times, column(&self->totals, k));
}

/* Choosing is kept free of branches, which would be mispredicted. */
static void allocate_singles(const allocation *self, const mixture_view *view,
                             rng *random) {
  const matrix responsibilities = view->responsibilities;
  rng local = *random;
  size_t moved = 0;
  for (size_t n = 0; n < self->singles; n++) {
    double left = rng_uniform(&local);
    size_t chosen = 0;
    for (size_t k = 0; k + 1 < responsibilities.columns; k++) {
      left -= column(&responsibilities, k)[n];
      chosen += left > 0;
    }
    self->chosen[n] = chosen;
    self->movers[moved] = n;
    moved += chosen != self->component[n];
  }
  *random = local;
  for (size_t i = 0; i < moved; i++) {
    const size_t n = self->movers[i];
    move_row(self, view->data, n, self->component[n], -1);
    move_row(self, view->data, n, self->component[n] = self->chosen[n], 1);
  }
}

static void allocate_repeats(const allocation *self, const mixture_view *view,
                             size_t n, rng *random) {
  const size_t components = view->responsibilities.columns;
  double *counts = self->counts + (n - self->singles) * components;
  double left = view->data->weight[n], mass = 1;
  for (size_t k = 0; k < components; k++) {
    const double share = column(&view->responsibilities, k)[n];
    const bool takes_rest = k + 1 == components || share >= mass;
    const double count =
        takes_rest ? left : rng_binomial(random, left, share / mass);
    if (count != counts[k]) move_row(self, view->data, n, k, count - counts[k]);
    counts[k] = count;
    left -= count;
    mass -= share;
  }
}

void allocate_rows(allocation *self, const mixture_view *view, rng *random) {
  allocate_singles(self, view, random);
  for (size_t n = self->singles; n < view->responsibilities.rows; n++)
    allocate_repeats(self, view, n, random);
  const matrix *totals = &view->totals;
  for (size_t k = 0; k < totals->columns; k++) {
    double *own = column(&self->totals, k);
    /* Exposures need not be whole, so an emptied total may keep some rounding.
     */
    if (own[totals->rows - 1] == 0) zero_vector(own, totals->rows);
  }
  copy_vector(totals->values, self->totals.values,
              totals->stride * totals->columns);
}
