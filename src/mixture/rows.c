#include "mixture/rows.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "mixture/kernels.h"
#include "runtime/host.h"

static void read_row(const mixture_spec *spec, size_t row, double *to) {
  to[spec->features - 1] = 1;
  for (size_t c = 0, at = row; c < spec->width; c++, at += spec->rows) {
    if (!spec->listed) {
      to[c] = spec->values[at];
    } else if (spec->listed[at] > 0) {
      to[spec->listed[at] - 1]++;
    }
  }
}

/* One from each run of `every`, at no fixed place, since the data's order may
 * repeat. */
static const size_t *sample_rows(const mixture_spec *spec, size_t every,
                                 size_t count) {
  size_t *rows = NEW(size_t, count);
  for (size_t n = 0; n < count; n++) {
    rng random = rng_new(0, n);
    rows[n] = smaller(n * every + rng_bits(&random) % every, spec->rows - 1);
  }
  return rows;
}

static void copy_values(mixture_rows *self, const mixture_spec *spec,
                        const size_t *taken) {
  const size_t rows = self->spec.rows, features = spec->features;
  self->grouped = NEW(double, round_up(rows, ROW_GROUP) * features);
  self->by_row = matrix_new(features, rows);
  for (size_t n = 0; n < rows; n++) {
    double *grouped =
        self->grouped + (n - n % ROW_GROUP) * features + n % ROW_GROUP;
    read_row(spec, taken[n], column(&self->by_row, n));
    for (size_t f = 0; f < features; f++)
      grouped[f * ROW_GROUP] = column(&self->by_row, n)[f];
  }
}

static void copy_lists(mixture_rows *self, const mixture_spec *spec,
                       const size_t *taken) {
  const size_t rows = self->spec.rows;
  self->start = NEW(size_t, rows + 1);
  self->listed = NEW(uint32_t, rows * (spec->width + 1));
  for (size_t n = 0, next = 0; n < rows; n++) {
    for (size_t c = 0; c < spec->width; c++) {
      const int number = spec->listed[c * spec->rows + taken[n]];
      if (number > 0) self->listed[next++] = (uint32_t)number - 1;
    }
    self->listed[next++] = (uint32_t)spec->features - 1;
    self->start[n + 1] = next;
  }
}

const mixture_rows *mixture_rows_new(const mixture_spec *spec, size_t every) {
  const size_t rows = (spec->rows + every - 1) / every;
  mixture_rows *self = NEW(mixture_rows, 1);
  *self = (mixture_rows){.spec = *spec,
                         .weight = NEW(double, round_up(rows, ROW_GROUP)),
                         .best = NEW(double, rows)};
  self->spec.rows = rows;
  const size_t *taken = sample_rows(spec, every, rows);
  (is_sparse(spec) ? copy_lists : copy_values)(self, spec, taken);
  for (size_t n = 0; n < rows; n++) {
    self->weight[n] = spec->weight[taken[n]];
    self->best[n] = spec->best ? spec->best[taken[n]] : 0;
  }
  return self;
}

/* Log pi is copied to just past the last column of coefficients. */
static void list_probabilities(mixture_view *self) {
  const mixture_spec *spec = &self->data->spec;
  const size_t count = spec->components, stride = padded(spec->features),
               shared = spec->family->list_sets ? count * stride : 0;
  double *values = NEW(double, count *stride + padded(count));
  self->coefficients = (matrix){values, spec->features, count, stride};
  dirichlets *all = &self->probabilities;
  *all = dirichlets_new(values + count * stride - shared, shared + count);
  self->prior_shapes = NEW(double, shared);
  for (size_t first = 0; first < shared; first += stride) {
    spec->family->list_sets(spec, first, all);
    copy_vector(self->prior_shapes + first, spec->prior, spec->prior_size);
  }
  all->sets[all->set_count++] = (dirichlet_set){shared, count};
}

mixture_view mixture_view_new(const mixture_rows *data) {
  const mixture_spec *spec = &data->spec;
  const size_t room = round_up(spec->rows, ROW_GROUP),
               components = spec->components;
  /* The spare tile keeps the columns from sharing cache sets. */
  const size_t stride = room + TILE;
  mixture_view self = {
      .data = data,
      .totals = matrix_new(spec->features, components),
      .states = matrix_new(spec->state_size, components),
      .values = NEW(double, padded(spec->size)),
      .responsibilities = {NEW(double, stride *components), spec->rows,
                           components, stride},
      .side_by_side =
          NEW(double, data->listed ? SIDE_BY_SIDE * spec->features : 0),
      .peak = NEW(double, room),
      .total = NEW(double, room),
      .logs = NEW(double, room)};
  list_probabilities(&self);
  return self;
}

void find_responsibilities(const mixture_view *self) {
  const mixture_rows *data = self->data;
  if (data->listed)
    mixture_kernels()->score_lists(data->start, data->listed,
                                   &self->coefficients, self->side_by_side,
                                   &self->responsibilities);
  mixture_kernels()->softmax_rows(self->data->grouped, &self->coefficients,
                                  &self->responsibilities, self->peak,
                                  self->total);
}

double row_log_likelihood(const mixture_view *self, size_t row) {
  return self->peak[row] + log(self->total[row]);
}

double log_likelihood(const mixture_view *self) {
  const size_t rows = self->responsibilities.rows;
  copy_vector(self->logs, self->total, rows);
  kernels()->take_logs(self->logs, rows, 1);
  kernels()->add_scaled(self->logs, 1, self->peak, rows);
  return kernels()->dot(self->data->weight, self->logs, rows);
}

void expect_totals(const mixture_view *self) {
  enum { STRETCH = 64 };
  const matrix *responsibilities = &self->responsibilities,
               *by_row = &self->data->by_row;
  for (size_t k = 0; k < responsibilities->columns; k++) {
    kernels()->multiply(column(responsibilities, k), 1,
                        column(responsibilities, k), self->data->weight,
                        padded(responsibilities->rows));
  }
  matrix_zero(&self->totals);
  for (size_t k = 0; self->data->listed && k < responsibilities->columns; k++) {
    for (size_t n = 0; n < responsibilities->rows; n++)
      add_row(self->data, n, column(responsibilities, k)[n],
              column(&self->totals, k));
  }
  for (size_t first = 0; !self->data->listed && first < responsibilities->rows;
       first += STRETCH) {
    const matrix some = {column(by_row, first), by_row->rows,
                         smaller(STRETCH, responsibilities->rows - first),
                         by_row->stride};
    for (size_t k = 0; k < responsibilities->columns; k++) {
      kernels()->add_combination(column(&self->totals, k), &some,
                                 column(responsibilities, k) + first);
    }
  }
}
