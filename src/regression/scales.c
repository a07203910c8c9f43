#include "regression/scales.h"

#include "math/scalar.h"
#include "math/vector.h"

double scales_density(const regression *data, const double *at, double misfit,
                      double *scale) {
  const double chi_square = exp(at[SIGMA]);
  double unused[GLOBALS];
  scale[SIGMA] = sqrt(misfit / chi_square);
  scale[TAU] = scale[SIGMA] * exp(at[TAU]);
  scale[SLAB] = scale[SIGMA] * exp(at[SLAB]);
  return global_prior(&data->spec.prior, scale, unused) -
         data->spec.observations * log(scale[SIGMA]) - chi_square / 2;
}

void locate_scales(const double *scale, double misfit, double *at) {
  at[TAU] = log(scale[TAU] / scale[SIGMA]);
  at[SLAB] = log(scale[SLAB] / scale[SIGMA]);
  at[SIGMA] = log(misfit / square(scale[SIGMA]));
}

/* A reflection is its own inverse and keeps volume, so the Metropolis ratio is
 * that of the densities. */
void reflect_globals(sparse_state *state, double misfit, rng *random) {
  const regression *data = state->data;
  double at[GLOBALS], scale[GLOBALS];
  locate_scales(state->scale, misfit, at);
  const double before = scales_density(data, at, misfit, scale);
  at[SIGMA] = 2 * log(data->spec.observations) - at[SIGMA];
  const double after = scales_density(data, at, misfit, scale);
  /* The sweeps that call this must stay where they would be chosen again. */
  if (rng_uniform(random) < accept_chance(after - before) &&
      !is_nearly_exact(data, scale)) {
    copy_vector(state->scale, scale, GLOBALS);
  }
}
