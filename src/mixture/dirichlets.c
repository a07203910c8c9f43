#include "mixture/dirichlets.h"

#include <float.h>

#include "math/scalar.h"
#include "math/variates.h"
#include "mixture/simplex.h"
#include "runtime/host.h"

/* A reflection's log Metropolis ratio has a variance that goes as the sum of
 * one over the shapes. Past this, a fresh draw does better. */
static const double MOST_SKEW = 4;

dirichlets dirichlets_new(double *logs, size_t total) {
  const size_t room = padded(total);
  return (dirichlets){total,
                      0,
                      NEW(dirichlet_set, total),
                      logs,
                      NEW(double, room),
                      NEW(double, room),
                      NEW(double, room),
                      NEW(double, total)};
}

/* A chance with a small shape may underflow, and a lone one must be exactly 1.
 */
static void fit_in_logs(const double *shapes, size_t size, rng *random,
                        double *logs) {
  simplex_fit((simplex){logs, shapes, &(double){0}, size, 1, 0}, random);
}

static double skew_of(const double *shapes, size_t size) {
  double skew = size > 1 ? 0 : INFINITY;
  for (size_t i = 0; i < size; i++)
    skew += shapes[i] < 1 ? INFINITY : 1 / shapes[i];
  return skew;
}

static void draw_chances(const double *shapes, size_t size, rng *random,
                         double *chances) {
  double sum = 0;
  for (size_t i = 0; i < size; i++)
    sum += chances[i] = random ? rng_gamma(random, shapes[i]) : shapes[i];
  const double inverse = 1 / sum;
  for (size_t i = 0; i < size; i++) chances[i] *= inverse;
}

/* The square roots of a set lie on a sphere, where their density goes as the
 * product of chance^(shape - 1/2). They are turned half way round its mode.
 * That keeps area and undoes itself, so the Metropolis ratio is that of the
 * densities. */
static void turn_roots(const double *shapes, size_t size, const double *roots,
                       double *chances) {
  double along = 0, squares = 0;
  for (size_t i = 0; i < size; i++) {
    along += roots[i] * (chances[i] = sqrt(shapes[i] - 0.5));
    squares += shapes[i] - 0.5;
  }
  const double factor = 2 * along / squares;
  for (size_t i = 0; i < size; i++) {
    const double root = factor * chances[i] - roots[i];
    chances[i] = root > 0 ? root * root : 0;
  }
}

static bool accepts(const double *shapes, size_t size, const double *from,
                    const double *to, rng *random) {
  double log_ratio = 0;
  for (size_t i = 0; i < size; i++)
    log_ratio += (shapes[i] - 0.5) * (to[i] - from[i]);
  const double u = rng_uniform(random);
  return u < 1 + log_ratio || u < exp(log_ratio);
}

/* Which update a set takes depends on its shapes alone. */
static void update(dirichlets self, bool reflects, rng *random) {
  const size_t total = self.total;
  const double *shapes = self.shapes;
  double *roots = self.roots, *trial = self.trial, *skews = self.skews;
  if (reflects) {
    kernels()->multiply(roots, 0.5, self.logs, NULL, total);
    kernels()->exponentiate(roots, total);
  }
  for (size_t set = 0; set < self.set_count; set++) {
    const size_t at = self.sets[set].first, size = self.sets[set].size;
    skews[set] = skew_of(shapes + at, size);
    if (reflects && skews[set] < MOST_SKEW) {
      turn_roots(shapes + at, size, roots + at, trial + at);
    } else if (isfinite(skews[set])) {
      draw_chances(shapes + at, size, random, trial + at);
    }
  }
  kernels()->take_logs(trial, total, DBL_MIN);
  for (size_t set = 0; set < self.set_count; set++) {
    const size_t at = self.sets[set].first, size = self.sets[set].size;
    if (!isfinite(skews[set])) {
      fit_in_logs(shapes + at, size, random, self.logs + at);
    } else if (!reflects || skews[set] >= MOST_SKEW ||
               accepts(shapes + at, size, self.logs + at, trial + at, random)) {
      for (size_t i = at; i < at + size; i++) self.logs[i] = trial[i];
    }
  }
}

void dirichlets_fit(const dirichlets *self, rng *random) {
  update(*self, false, random);
}

void dirichlets_reflect(const dirichlets *self, rng *random) {
  update(*self, random != NULL, random);
}
