#include "mixture/rare-categories.h"

#include "math/scalar.h"
#include "math/variates.h"
#include "math/vector.h"
#include "mixture/choice.h"
#include "mixture/concentrations.h"
#include "mixture/kernels.h"
#include "runtime/host.h"

/* Seat each count at tables, as in the Chinese restaurant process. The
 * likelihood is then a power of each alpha, and so conjugate to the Dirichlet
 * prior. The move draws the tables, reflects each observation's component with
 * its tables in tow, and draws the division again. None of those is ever
 * refused. */

typedef struct {
  const mixture_spec *spec;
  size_t observations, rare_count, *rare;
  size_t *cell_start, *common_start; /* by observation */
  seated_cell *cells;
  uint32_t *common; /* the other features, the final 1 among them */
  shared_tables shared;
  matrix scores; /* of those features: observations by components */
  double *side_by_side, *weights;
} rare_work;

static size_t feature_at(const mixture_spec *spec, size_t row, size_t j) {
  return (size_t)spec->listed[j * spec->rows + row];
}

/* A row has about alpha log(count) tables past its first. Where those are many,
 * they tie it to its component more than this move frees it. */
static const double MOST_MEAN_LOG = 0.3;

/* Under half of the rows have it, all of those can move, and few have much. */
static bool is_rare(const mixture_spec *spec, size_t movable, size_t j) {
  double rows = 0, logs = 0;
  for (size_t n = 0; n < spec->rows; n++) {
    const size_t feature = feature_at(spec, n, j);
    if (feature == 0) continue;
    if (n >= movable) return false;
    rows++;
    logs += log(counts_of(spec)[feature - 1]);
  }
  return 2 * rows < (double)spec->rows &&
         logs < MOST_MEAN_LOG * (double)spec->rows;
}

/* Numbers the rare categories from 1, and returns how many there are. */
static size_t find_rare(const mixture_spec *spec, size_t movable,
                        size_t *place) {
  size_t found = 0;
  for (size_t j = 0; j < categories(spec); j++)
    place[j] = is_rare(spec, movable, j) ? ++found : 0;
  return found;
}

void *rare_categories_new(const mixture_spec *spec, const size_t *row,
                          size_t count) {
  if (count == 0 || spec->components == 1) return NULL;
  size_t *place = NEW(size_t, spec->width), listed = 0;
  const size_t rare = find_rare(spec, row[count - 1] + 1, place);
  if (rare < 2) return NULL;
  for (size_t j = 0; j < spec->width; j++) {
    for (size_t i = 0; i < count; i++)
      listed += feature_at(spec, row[i], j) > 0;
  }
  rare_work *self = NEW(rare_work, 1);
  const size_t room = padded(spec->components);
  *self =
      (rare_work){.spec = spec,
                  .observations = count,
                  .rare_count = rare,
                  .rare = NEW(size_t, rare),
                  .cell_start = NEW(size_t, count + 1),
                  .common_start = NEW(size_t, count + 1),
                  .cells = NEW(seated_cell, listed),
                  .common = NEW(uint32_t, listed + count),
                  .shared = {matrix_new(spec->components, rare),
                             NEW(double, room), NEW(double, room)},
                  .scores = matrix_new(count, spec->components),
                  .side_by_side = NEW(double, SIDE_BY_SIDE * spec->features),
                  .weights = NEW(double, room)};
  for (size_t i = 0, cells = 0, common = 0; i < count; i++) {
    for (size_t j = 0; j < spec->width; j++) {
      const size_t feature = feature_at(spec, row[i], j);
      if (place[j]) self->rare[place[j] - 1] = j;
      if (feature && !place[j]) self->common[common++] = (uint32_t)feature - 1;
      if (feature && place[j])
        self->cells[cells++] =
            (seated_cell){place[j] - 1, counts_of(spec)[feature - 1], 0};
    }
    self->common[common++] = (uint32_t)spec->features - 1;
    self->cell_start[i + 1] = cells;
    self->common_start[i + 1] = common;
  }
  return self;
}

/* Customer i + 1 opens a table with chance alpha / (alpha + i). That falls, so
 * candidates are found by geometric skips at the last chance, and thinned. */
static double draw_tables(double alpha, double count, rng *random) {
  double tables = 1, seated = 1;
  while (seated < count && !(tables > 1000 && stop_requested())) {
    const double from = seated, u = rng_uniform(random);
    if (u > alpha * (count - from) / from) break;
    seated += floor(-log1p(-u) / log1p(alpha / from));
    if (!(seated < count)) break;
    tables += rng_uniform(random) * (alpha + seated++) < alpha + from;
  }
  return tables;
}

static void add_tables(const rare_work *self, size_t i, size_t k, double sign) {
  double sum = 0;
  for (size_t c = self->cell_start[i]; c < self->cell_start[i + 1]; c++) {
    column(&self->shared.tables, self->cells[c].category)[k] +=
        sign * self->cells[c].tables;
    sum += self->cells[c].tables;
  }
  self->shared.sums[k] += sign * sum;
}

static size_t next_component(const rare_work *self, size_t i, size_t held,
                             rng *random) {
  const size_t count = self->spec->components;
  double *weights = self->weights, peak = -INFINITY;
  for (size_t k = 0; k < count; k++) weights[k] = column(&self->scores, k)[i];
  mixture_kernels()->score_tables(
      &self->shared, self->cells + self->cell_start[i],
      self->cells + self->cell_start[i + 1], weights);
  for (size_t k = 0; k < count; k++)
    peak = weights[k] > peak ? weights[k] : peak;
  for (size_t k = 0; k < count; k++) weights[k] -= peak;
  kernels()->exponentiate(weights, count);
  return reflected_choice(weights, 1, count, held, rng_uniform(random));
}

/* Of the rare categories' thetas. */
static double log_share(const rare_work *self, component own) {
  double peak = -INFINITY, sum = 0, *shares = array_of(own, SPARE);
  for (size_t r = 0; r < self->rare_count; r++) {
    shares[r] = own.state[self->rare[r]];
    peak = shares[r] > peak ? shares[r] : peak;
  }
  kernels()->add_constant(shares, shares, -peak, 1, self->rare_count);
  kernels()->exponentiate(shares, self->rare_count);
  for (size_t r = 0; r < self->rare_count; r++) sum += shares[r];
  return peak + log(sum);
}

static void divide_share(const rare_work *self, component own, size_t k,
                         rng *random) {
  for (size_t r = 0; r < self->rare_count; r++)
    own.state[self->rare[r]] =
        rng_log_gamma(random, column(&self->shared.tables, r)[k]);
  const double change = self->shared.log_mass[k] -
                        own.state[categories(self->spec)] -
                        log_share(self, own);
  want_all(own, false);
  for (size_t r = 0; r < self->rare_count; r++) {
    own.state[self->rare[r]] += change;
    array_of(own, WANTED)[self->rare[r]] = 1;
  }
  rising_logs(own, find_alphas(own), own.coefficients);
}

void move_with_rare_categories(void *work, const matrix *coefficients,
                               const component *components, size_t *chosen,
                               rng *random) {
  const rare_work *self = work;
  const mixture_spec *spec = self->spec;
  for (size_t k = 0; k < spec->components; k++) {
    self->shared.log_mass[k] =
        log_share(self, components[k]) + components[k].state[categories(spec)];
    find_alphas(components[k]);
    self->shared.sums[k] = 0;
    for (size_t r = 0; r < self->rare_count; r++)
      self->shared.sums[k] += column(&self->shared.tables, r)[k] =
          spec->prior[self->rare[r]];
  }
  for (size_t i = 0; i < self->observations; i++) {
    const double *alpha = array_of(components[chosen[i]], ALPHA);
    for (seated_cell *cell = self->cells + self->cell_start[i];
         cell < self->cells + self->cell_start[i + 1]; cell++)
      cell->tables =
          draw_tables(alpha[self->rare[cell->category]], cell->count, random);
    add_tables(self, i, chosen[i], 1);
  }
  mixture_kernels()->score_lists(self->common_start, self->common, coefficients,
                                 self->side_by_side, &self->scores);
  for (size_t i = 0; i < self->observations && !stop_requested(); i++) {
    add_tables(self, i, chosen[i], -1);
    chosen[i] = next_component(self, i, chosen[i], random);
    add_tables(self, i, chosen[i], 1);
  }
  for (size_t k = 0; k < spec->components; k++)
    divide_share(self, components[k], k, random);
}
