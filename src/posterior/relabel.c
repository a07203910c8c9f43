#include "posterior/relabel.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "posterior/assignment.h"
#include "runtime/host.h"

/* Rows are taken a cacheful at a time. */
enum { STRETCH = 256 };

/* Without a floor, one row that the pivot rules out would outweigh the rest. */
static const double LEAST_MEMBERSHIP = 1e-6;

struct matcher {
  assignment *solver;
  double *gain;
  size_t *label_in;
};

matcher *matcher_new(size_t labels) {
  matcher *self = NEW(matcher, 1);
  *self = (matcher){assignment_new(labels), NEW(double, labels *labels),
                    NEW(size_t, labels)};
  return self;
}

const size_t *match_labels(matcher *self, const matrix *draw,
                           const matrix *target) {
  const size_t labels = draw->columns;
  zero_vector(self->gain, labels * labels);
  for (size_t first = 0; first < draw->rows; first += STRETCH) {
    const size_t count = smaller(STRETCH, draw->rows - first);
    for (size_t label = 0; label < labels; label++) {
      for (size_t slot = 0; slot < labels; slot++) {
        self->gain[label * labels + slot] += kernels()->dot(
            column(draw, label) + first, column(target, slot) + first, count);
      }
    }
  }
  assign_labels(self->solver, self->gain, self->label_in);
  return self->label_in;
}

double match_margin(const matcher *self, size_t labels) {
  double least = INFINITY;
  for (size_t slot = 0; slot < labels; slot++) {
    const double *gain = self->gain + self->label_in[slot] * labels;
    for (size_t other = 0; other < labels; other++) {
      if (other != slot && gain[slot] - gain[other] < least)
        least = gain[slot] - gain[other];
    }
  }
  return least;
}

double target_drift(const matrix *from, const matrix *to) {
  double drift = 0;
  for (size_t n = 0; n < to->rows; n++) {
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t k = 0; k < to->columns; k++) {
      lowest = fmin(lowest, column(to, k)[n] - column(from, k)[n]);
      highest = fmax(highest, column(to, k)[n] - column(from, k)[n]);
    }
    drift += highest - lowest;
  }
  return drift;
}

void harden(const matrix *responsibilities) {
  for (size_t n = 0; n < responsibilities->rows; n++) {
    size_t best = 0;
    for (size_t k = 1; k < responsibilities->columns; k++) {
      best = column(responsibilities, k)[n] > column(responsibilities, best)[n]
                 ? k
                 : best;
    }
    for (size_t k = 0; k < responsibilities->columns; k++)
      column(responsibilities, k)[n] = k == best;
  }
}

void take_mean_logs(const matrix *sums, double draws) {
  const size_t count = sums->stride * sums->columns;
  kernels()->multiply(sums->values, 1 / draws, sums->values, NULL, count);
  kernels()->take_logs(sums->values, count, LEAST_MEMBERSHIP);
}
