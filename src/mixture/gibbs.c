#include "mixture/gibbs.h"

#include "math/scalar.h"
#include "math/variates.h"
#include "math/vector.h"
#include "mixture/choice.h"
#include "mixture/components.h"
#include "runtime/host.h"

/* Up to this weight, a row's observations are quicker to place one by one. */
static const double LIGHT = 8;

/* Few rows move in a sweep, so totals are corrected and not summed again. */
struct allocation {
  size_t light_rows, singles; /* the leading rows, and their observations */
  size_t *row, *component;    /* of each; one past the last means none yet */
  size_t *chosen, *movers;
  double *counts; /* for every other row, how many are in each component */
  void *collapsed;
  component *components;
  bool has_repeats;
};

allocation *allocation_new(const mixture_rows *data) {
  const mixture_spec *spec = &data->spec;
  size_t rows = 0, singles = 0;
  while (rows < spec->rows && data->weight[rows] <= LIGHT)
    singles += (size_t)data->weight[rows++];
  allocation *self = NEW(allocation, 1);
  *self = (allocation){rows,
                       singles,
                       NEW(size_t, singles),
                       NEW(size_t, singles),
                       NEW(size_t, singles),
                       NEW(size_t, singles + 1),
                       NEW(double, (spec->rows - rows) * spec->components),
                       NULL,
                       NEW(component, spec->components),
                       rows < spec->rows};
  for (size_t n = 0, next = 0; n < rows; n++) {
    for (size_t left = (size_t)data->weight[n]; left > 0; left--)
      self->row[next++] = n;
  }
  if (spec->family->new_collapsed)
    self->collapsed = spec->family->new_collapsed(spec, self->row, singles);
  return self;
}

static void move_row(const mixture_view *view, size_t row, size_t k,
                     double times) {
  add_row(view->data, row, times, column(&view->totals, k));
}

void allocation_clear(allocation *self, const mixture_view *view) {
  const mixture_spec *spec = &view->data->spec;
  matrix_zero(&view->totals);
  zero_vector(self->counts, (spec->rows - self->light_rows) * spec->components);
  for (size_t i = 0; i < self->singles; i++)
    self->component[i] = spec->components;
}

/* Half of a random word is fine enough for a choice. */
static inline size_t choose(const double *shares, size_t stride, size_t count,
                            size_t held, uint32_t bits, const bool reflects) {
  const double uniform = bits * 0x1p-32 + 0x1p-33;
  return reflects ? reflected_choice(shares, stride, count, held, uniform)
                  : choice_at(shares, stride, count, uniform);
}

static inline __attribute__((always_inline)) void
choose_singles(const allocation *self, const matrix *shares, rng *random,
               const size_t count, const bool reflects) {
  const size_t stride = shares->stride, singles = self->singles;
  const size_t *restrict row = self->row, *restrict held = self->component;
  size_t *restrict chosen = self->chosen;
  rng local = *random;
  for (size_t i = 0; i < singles; i += 2) {
    const uint64_t bits = rng_bits(&local);
    chosen[i] = choose(shares->values + row[i], stride, count, held[i],
                       (uint32_t)bits, reflects);
    chosen[i + 1] = choose(shares->values + row[i + 1], stride, count,
                           held[i + 1], (uint32_t)(bits >> 32U), reflects);
  }
  *random = local;
}

static void allocate_repeats(const allocation *self, const mixture_view *view,
                             size_t n, rng *random) {
  const size_t components = view->responsibilities.columns;
  double *counts = self->counts + (n - self->light_rows) * components;
  double left = view->data->weight[n], mass = 1;
  for (size_t k = 0; k < components; k++) {
    const double share = column(&view->responsibilities, k)[n];
    const bool takes_rest = k + 1 == components || share >= mass;
    const double count =
        takes_rest ? left : rng_binomial(random, left, share / mass);
    if (count != counts[k]) move_row(view, n, k, count - counts[k]);
    counts[k] = count;
    left -= count;
    mass -= share;
  }
}

static void move_chosen(const allocation *self, const mixture_view *view) {
  const size_t singles = self->singles, *restrict chosen = self->chosen;
  size_t moved = 0, *restrict movers = self->movers,
         *restrict held = self->component;
  for (size_t i = 0; i < singles; i++) {
    movers[moved] = i;
    moved += chosen[i] != held[i];
  }
  for (const size_t *i = movers; i < movers + moved; i++) {
    if (held[*i] < view->totals.columns)
      move_row(view, self->row[*i], held[*i], -1);
    move_row(view, self->row[*i], held[*i] = chosen[*i], 1);
  }
  const matrix *totals = &view->totals;
  for (size_t k = 0; k < totals->columns; k++) {
    double *own = column(totals, k);
    /* An emptied total of exposures may keep some rounding. */
    if (own[totals->rows - 1] == 0) zero_vector(own, totals->rows);
  }
}

void allocate_rows(allocation *self, const mixture_view *view, bool reflects,
                   rng *random) {
  const matrix *shares = &view->responsibilities;
  /* Constants let the compiler unroll the commonest case. */
  if (shares->columns == 2 && reflects) {
    choose_singles(self, shares, random, 2, true);
  } else if (shares->columns == 2) {
    choose_singles(self, shares, random, 2, false);
  } else {
    choose_singles(self, shares, random, shares->columns, reflects);
  }
  for (size_t n = self->light_rows; n < view->responsibilities.rows; n++)
    allocate_repeats(self, view, n, random);
  move_chosen(self, view);
}

bool is_collapsed(const allocation *self) {
  return self->collapsed && !self->has_repeats;
}

void allocate_collapsed(allocation *self, const mixture_view *view,
                        rng *random) {
  if (!self->collapsed) return;
  const mixture_spec *spec = &view->data->spec;
  for (size_t k = 0; k < spec->components; k++)
    self->components[k] = component_at(view, k);
  spec->family->move_collapsed(self->collapsed, &view->coefficients,
                               self->components, self->chosen, random);
  move_chosen(self, view);
}
