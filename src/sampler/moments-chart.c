#include "sampler/moments-chart.h"

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/sort.h"
#include "math/vector.h"
#include "runtime/host.h"

/* Any covariate is the first of the `columns`, and the traits follow. */
typedef struct {
  size_t members, first_trait, columns, *coordinates;
  matrix centred, residuals, pulls;
} band;

struct moments_chart {
  const collective_spec *spec;
  band *bands;
  size_t band_count, dim;
  double *levels;
  ranked *order, *spare;
};

/* A trait's moments are its mean, its log sd and then its slopes. */
enum { MEAN, LOG_SD, SLOPES };

static size_t moments_before(const band *own, size_t column_index) {
  return column_index * (column_index + 3) / 2 - SLOPES * own->first_trait;
}

static size_t moments_of(const band *own) {
  return moments_before(own, own->columns);
}

static const size_t *coordinates_of(const band *own, size_t column_index) {
  return own->coordinates + (column_index - own->first_trait) * own->members;
}

static band band_new(const cohort *group, size_t members) {
  const size_t first = group->covariate != NULL,
               columns = first + group->traits;
  return (band){members,
                first,
                columns,
                NEW(size_t, members * group->traits),
                matrix_new(members, columns),
                matrix_new(members, columns),
                matrix_new(members, columns)};
}

/* Returns the sd. */
static double standardise(double *centred, size_t count) {
  const double sd =
      sqrt(kernels()->dot(centred, centred, count) / (double)count);
  kernels()->multiply(centred, 1 / sd, centred, NULL, count);
  return sd;
}

static void read_covariate(const band *own, const double *covariate,
                           const ranked *order) {
  double *values = column(&own->residuals, 0);
  for (size_t n = 0; n < own->members; n++)
    values[n] = covariate[order[n].index];
  kernels()->centre(values, own->members);
  standardise(values, own->members);
  copy_vector(column(&own->centred, 0), values, own->members);
}

moments_chart *chart_new(const collective_spec *spec) {
  size_t bands = 0, most = 0;
  for (size_t c = 0; c < spec->cohort_count; c++) {
    bands += spec->cohorts[c].bands;
    most = larger(most, spec->cohorts[c].members);
  }
  moments_chart *self = NEW(moments_chart, 1);
  *self = (moments_chart){spec,
                          NEW(band, bands),
                          0,
                          spec->scalar_count,
                          NEW(double, most),
                          NEW(ranked, most),
                          NEW(ranked, most)};
  for (const cohort *group = spec->cohorts;
       group < spec->cohorts + spec->cohort_count; group++) {
    for (size_t b = 0; b < group->bands; b++) {
      band *own = self->bands + self->band_count++;
      *own = band_new(group, (group->members + b) / group->bands);
      self->dim += moments_of(own);
    }
  }
  return self;
}

void chart_choose_bands(moments_chart *self, const double *x) {
  const band *own = self->bands;
  for (size_t c = 0; c < self->spec->cohort_count; c++) {
    const cohort *group = self->spec->cohorts + c;
    const ranked *next = self->order;
    for (size_t n = 0; n < group->members; n++)
      self->levels[n] = x[group->coordinates[n]];
    sort_values(self->levels, group->members, self->order, self->spare);
    for (size_t b = 0; b < group->bands; b++, next += own++->members) {
      if (group->covariate) read_covariate(own, group->covariate, next);
      for (size_t i = 0; i < own->members * group->traits; i++)
        own->coordinates[i] =
            group->coordinates[i / own->members * group->members +
                               next[i % own->members].index];
    }
  }
}

size_t chart_dim(const moments_chart *self) {
  return self->dim;
}

size_t chart_independent_bands(const moments_chart *self) {
  size_t bands = 0;
  for (size_t c = 0; c < self->spec->independent_cohorts; c++)
    bands += self->spec->cohorts[c].bands;
  return bands;
}

size_t chart_band_dim(const moments_chart *self) {
  return self->spec->independent_cohorts > 0 ? moments_of(self->bands) : 0;
}

static void gather_trait(const band *own, size_t trait, const double *from,
                         double *to) {
  const size_t *at = coordinates_of(own, trait);
  for (size_t n = 0; n < own->members; n++) to[n] = from[at[n]];
}

/* Gram-Schmidt gives the slopes on the earlier residuals, and back substitution
 * those on the earlier traits. */
static void read_band(const band *own, const double *x, double *moments) {
  const size_t count = own->members;
  double loading[MAX_BLOCK_DIM + 1][MAX_BLOCK_DIM + 1] = {{1}};
  for (size_t j = own->first_trait; j < own->columns; j++) {
    double *left = column(&own->residuals, j),
           *to = moments + moments_before(own, j);
    gather_trait(own, j, x, left);
    to[MEAN] = kernels()->centre(left, count);
    for (size_t i = 0; i < j; i++) {
      const double *earlier = column(&own->residuals, i);
      loading[j][i] = kernels()->dot(left, earlier, count) / (double)count;
      kernels()->add_scaled(left, -loading[j][i], earlier, count);
    }
    loading[j][j] = standardise(left, count);
    to[LOG_SD] = log(loading[j][j]);
    for (size_t i = j; i-- > 0;) {
      double rest = loading[j][i];
      for (size_t k = i + 1; k < j; k++) rest -= to[SLOPES + k] * loading[k][i];
      to[SLOPES + i] = rest / loading[i][i];
    }
  }
}

static void place_band(const band *own, const double *moments, double *x) {
  const size_t count = own->members;
  for (size_t j = own->first_trait; j < own->columns; j++) {
    const size_t *at = coordinates_of(own, j);
    const double *from = moments + moments_before(own, j);
    double *centred = column(&own->centred, j);
    kernels()->multiply(centred, exp(from[LOG_SD]), column(&own->residuals, j),
                        NULL, count);
    for (size_t i = 0; i < j; i++)
      kernels()->add_scaled(centred, from[SLOPES + i], column(&own->centred, i),
                            count);
    for (size_t n = 0; n < count; n++) x[at[n]] = from[MEAN] + centred[n];
  }
}

/* A trait's sd scales its residuals, which lie in a space of one dimension less
 * than the members for the mean and for each earlier trait. It also scales what
 * one slope of each later trait does. */
static double pull_back_band(const band *own, const double *moments,
                             const double *by_x, double *by_moments) {
  const size_t count = own->members;
  double log_jacobian = 0;
  for (size_t j = own->columns; j-- > own->first_trait;) {
    const double log_sd = moments[moments_before(own, j) + LOG_SD],
                 power = (double)(count + own->columns - 2 - 2 * j);
    double *pull = column(&own->pulls, j),
           *to = by_moments + moments_before(own, j);
    gather_trait(own, j, by_x, pull);
    to[MEAN] = (double)count * kernels()->centre(pull, count);
    for (size_t k = j + 1; k < own->columns; k++)
      kernels()->add_scaled(pull, moments[moments_before(own, k) + SLOPES + j],
                            column(&own->pulls, k), count);
    to[LOG_SD] =
        power +
        exp(log_sd) * kernels()->dot(pull, column(&own->residuals, j), count);
    for (size_t i = 0; i < j; i++)
      to[SLOPES + i] = kernels()->dot(pull, column(&own->centred, i), count);
    log_jacobian += power * log_sd;
  }
  return log_jacobian;
}

void chart_read(moments_chart *self, const double *x, double *moments) {
  const collective_spec *spec = self->spec;
  for (size_t c = 0; c < self->band_count; c++) {
    read_band(self->bands + c, x, moments);
    moments += moments_of(self->bands + c);
  }
  for (size_t i = 0; i < spec->scalar_count; i++)
    moments[i] = x[spec->scalars[i]];
}

void chart_place(moments_chart *self, const double *moments, double *x) {
  const collective_spec *spec = self->spec;
  for (size_t c = 0; c < self->band_count; c++) {
    place_band(self->bands + c, moments, x);
    moments += moments_of(self->bands + c);
  }
  for (size_t i = 0; i < spec->scalar_count; i++)
    x[spec->scalars[i]] = moments[i];
}

double chart_pull_back(const moments_chart *self, const double *moments,
                       const double *by_x, double *by_moments) {
  const collective_spec *spec = self->spec;
  double log_jacobian = 0;
  size_t at = 0;
  for (size_t c = 0; c < self->band_count; c++) {
    log_jacobian +=
        pull_back_band(self->bands + c, moments + at, by_x, by_moments + at);
    at += moments_of(self->bands + c);
  }
  for (size_t i = 0; i < spec->scalar_count; i++)
    by_moments[at + i] = by_x[spec->scalars[i]];
  return log_jacobian;
}
