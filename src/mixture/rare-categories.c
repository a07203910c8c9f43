#include "mixture/rare-categories.h"

#include "math/scalar.h"
#include "math/variates.h"
#include "math/vector.h"
#include "mixture/concentrations.h"
#include "runtime/host.h"

/* Seat each count at tables, as in the Chinese restaurant process. The
 * likelihood is then a power of each alpha, and so conjugate to the Dirichlet
 * prior. The move draws the tables, takes a Gibbs step for each observation
 * with its tables in tow, and draws the division again: each is an exact draw.
 */

typedef struct {
  size_t category; /* among the rare */
  double count, tables;
} rare_cell;

typedef struct {
  const mixture_spec *spec;
  size_t observations, rare_count, *rare;
  size_t *cell_start, *common_start, *common; /* by observation */
  rare_cell *cells;
  matrix tables; /* rare categories by components, the prior's included */
  double *sums, *log_mass, *weights, *factors; /* by component */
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
  *self = (rare_work){spec,
                      count,
                      rare,
                      NEW(size_t, rare),
                      NEW(size_t, count + 1),
                      NEW(size_t, count + 1),
                      NEW(size_t, listed),
                      NEW(rare_cell, listed),
                      matrix_new(rare, spec->components),
                      NEW(double, spec->components),
                      NEW(double, spec->components),
                      NEW(double, spec->components),
                      NEW(double, spec->components)};
  for (size_t i = 0, cells = 0, common = 0; i < count; i++) {
    for (size_t j = 0; j < spec->width; j++) {
      const size_t feature = feature_at(spec, row[i], j);
      if (place[j]) self->rare[place[j] - 1] = j;
      if (feature && !place[j]) self->common[common++] = feature - 1;
      if (feature && place[j])
        self->cells[cells++] =
            (rare_cell){place[j] - 1, counts_of(spec)[feature - 1], 0};
    }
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
  for (size_t c = self->cell_start[i]; c < self->cell_start[i + 1]; c++) {
    column(&self->tables, k)[self->cells[c].category] +=
        sign * self->cells[c].tables;
    self->sums[k] += sign * self->cells[c].tables;
  }
}

/* The chance of the observation's tables in component `k`, and of the rest of
 * it. */
static log_sum chance_in(const rare_work *self, component own, size_t i,
                         size_t k) {
  const double *tables = column(&self->tables, k);
  log_sum chance = {own.coefficients[self->spec->features - 1], 1};
  double other = 0, seen = self->sums[k];
  size_t c = self->common_start[i];
  for (; c + 1 < self->common_start[i + 1]; c += 2) {
    chance.logs += own.coefficients[self->common[c]];
    other += own.coefficients[self->common[c + 1]];
  }
  chance.logs +=
      other +
      (c < self->common_start[i + 1] ? own.coefficients[self->common[c]] : 0);
  for (c = self->cell_start[i]; c < self->cell_start[i + 1]; c++) {
    const rare_cell *cell = self->cells + c;
    for (size_t t = 0; t < (size_t)cell->tables; t++)
      add_log(&chance, (tables[cell->category] + (double)t) / seen++);
  }
  chance.logs += (seen - self->sums[k]) * self->log_mass[k];
  return chance;
}

static size_t draw_component(const rare_work *self, const component *components,
                             size_t i, size_t held, rng *random) {
  const size_t count = self->spec->components;
  double *weights = self->weights, *factors = self->factors, peak = -INFINITY;
  for (size_t k = 0; k < count; k++) {
    const log_sum chance = chance_in(self, components[k], i, k);
    weights[k] = chance.logs;
    factors[k] = chance.product;
    peak = chance.logs > peak ? chance.logs : peak;
  }
  for (size_t k = 0; k < count; k++)
    weights[k] = factors[k] * exp(weights[k] - peak);
  double left = rng_uniform(random) * weights[held];
  for (size_t k = held + 1; k < count; k++) left += weights[k];
  size_t k = 0;
  while (k + 1 < count && (left -= weights[k]) > 0) k++;
  return k;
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
        rng_log_gamma(random, column(&self->tables, k)[r]);
  const double change = self->log_mass[k] - own.state[categories(self->spec)] -
                        log_share(self, own);
  want_all(own, false);
  for (size_t r = 0; r < self->rare_count; r++) {
    own.state[self->rare[r]] += change;
    array_of(own, WANTED)[self->rare[r]] = 1;
  }
  rising_logs(own, find_alphas(own), own.coefficients);
}

void move_with_rare_categories(void *work, const component *components,
                               size_t *chosen, rng *random) {
  const rare_work *self = work;
  const mixture_spec *spec = self->spec;
  for (size_t k = 0; k < spec->components; k++) {
    self->log_mass[k] =
        log_share(self, components[k]) + components[k].state[categories(spec)];
    find_alphas(components[k]);
    self->sums[k] = 0;
    for (size_t r = 0; r < self->rare_count; r++)
      self->sums[k] += column(&self->tables, k)[r] = spec->prior[self->rare[r]];
  }
  for (size_t i = 0; i < self->observations; i++) {
    const double *alpha = array_of(components[chosen[i]], ALPHA);
    for (rare_cell *cell = self->cells + self->cell_start[i];
         cell < self->cells + self->cell_start[i + 1]; cell++)
      cell->tables =
          draw_tables(alpha[self->rare[cell->category]], cell->count, random);
    add_tables(self, i, chosen[i], 1);
  }

  for (size_t i = 0; i < self->observations && !stop_requested(); i++) {
    add_tables(self, i, chosen[i], -1);
    chosen[i] = draw_component(self, components, i, chosen[i], random);
    add_tables(self, i, chosen[i], 1);
  }
  for (size_t k = 0; k < spec->components; k++)
    divide_share(self, components[k], k, random);
}
