#include "elliptical/elliptical.h"

#include "math/kernels.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

typedef struct {
  elliptical_spec spec;
  double *gradient;
} elliptical_work;

static void *new_work(const void *data) {
  const elliptical_spec *spec = data;
  elliptical_work *self = NEW(elliptical_work, 1);
  *self = (elliptical_work){*spec, NEW(double, spec->dim)};
  return self;
}

static double log_density(void *work, const double *x, double *gradient) {
  const elliptical_spec *spec = &((elliptical_work *)work)->spec;
  const size_t dim = spec->dim;
  for (size_t i = 0; i < dim; i++) {
    gradient[i] = -kernels()->dot(spec->precision + i * dim, x, dim);
  }
  const double distance = -kernels()->dot(x, gradient, dim);
  if (!isfinite(spec->df)) return -distance / 2;
  const double power = spec->df + (double)dim;
  for (size_t i = 0; i < dim; i++) gradient[i] *= power / (spec->df + distance);
  return -power / 2 * log1p(distance / spec->df);
}

static void start(void *work, rng *random, double *x) {
  const size_t dim = ((elliptical_work *)work)->spec.dim;
  for (size_t i = 0; i < dim; i++) x[i] = rng_normal(random);
}

static void constrain(void *work, const double *x, double *outputs) {
  copy_vector(outputs, x, ((elliptical_work *)work)->spec.dim);
}

static const char *unconstrain(void *work, const double *outputs, double *x) {
  constrain(work, outputs, x);
  return NULL;
}

static double log_jacobian(void *work, const double *x, double *gradient) {
  (void)x;
  zero_vector(gradient, ((elliptical_work *)work)->spec.dim);
  return 0;
}

/* Pairs. They are too few to be shared among threads, so they may be dependent.
 */
static size_t select_pair(void *work, size_t block, size_t *coordinates) {
  coordinates[0] = 2 * block;
  coordinates[1] = 2 * block + 1;
  return smaller(2, ((elliptical_work *)work)->spec.dim - 2 * block);
}

static double pair_density(void *work, const double *x, double *gradient) {
  const elliptical_work *self = work;
  const double value = log_density(work, x, self->gradient);
  for (size_t i = 0; i < self->spec.dim; i++) gradient[i] += self->gradient[i];
  return value;
}

model elliptical_model(const elliptical_spec *spec) {
  block_group *pairs = NEW(block_group, 1);
  *pairs = (block_group){.count = (spec->dim + 1) / 2,
                         .select = select_pair,
                         .density = pair_density,
                         .is_joint = true};
  return (model){.dim = spec->dim,
                 .parameters = {{{"x", 1, {spec->dim}}}, 1, spec->dim},
                 .data = spec,
                 .new_work = new_work,
                 .log_density = log_density,
                 .start = start,
                 .constrain = constrain,
                 .unconstrain = unconstrain,
                 .log_jacobian = log_jacobian,
                 .groups = pairs,
                 .group_count = 1,
                 .sweep_work = 100 * square((double)spec->dim)};
}
