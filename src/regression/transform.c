#include "regression/transform.h"

#include "math/scalar.h"
#include "math/vector.h"

parameter_list regression_parameters(const regression *data) {
  static const char *const names[] = {
      [TAU] = "tau", [SIGMA] = "sigma", [SLAB] = "c"};
  const sparse_spec *spec = &data->spec;
  parameter_list list = {.count = 0};
  if (spec->coefficients > spec->lambdas)
    add_parameter(&list, (parameter){"alpha", 0, {0}});
  add_parameter(&list, (parameter){"beta", 1, {spec->lambdas}});
  add_parameter(&list, (parameter){"lambda", 1, {spec->lambdas}});
  for (size_t i = 0; i < data->globals; i++)
    add_parameter(&list, (parameter){names[i], 0, {0}});
  return list;
}

static double flat_mean(const sparse_state *state, size_t i) {
  const regression *data = state->data;
  return data->spec.flat_base[i] +
         kernels()->dot(data->spec.flat_by_beta + i * data->count, state->beta,
                        data->count);
}

void regression_constrain(sparse_state *state, const double *x,
                          double *outputs) {
  const regression *data = state->data;
  const sparse_spec *spec = &data->spec;
  const size_t globals_at = spec->coefficients + spec->lambdas;
  state_load(state, x);
  copy_vector(outputs, spec->blank, globals_at);
  for (size_t j = 0; j < data->count; j++) {
    outputs[spec->beta_at[j]] = state->beta[j] * spec->beta_unit[j];
    outputs[(size_t)spec->beta_at[j] + spec->lambdas] = state->lambda[j];
  }
  for (size_t i = 0; i < spec->flats; i++) {
    outputs[spec->flat_at[i]] =
        flat_mean(state, i) +
        state->scale[SIGMA] *
            kernels()->dot(spec->flat_by_noise + i * spec->flats, x,
                           spec->flats);
  }
  for (size_t i = 0; i < data->globals; i++)
    outputs[globals_at + i] = state->scale[i] * spec->y_unit;
}

static double given_or(double value, double otherwise) {
  return isnan(value) ? otherwise : value;
}

/* Coefficients are held relative to the scales, so a start for any of them
 * needs all of both, and what is missing is filled in. */
void regression_unconstrain(sparse_state *state, const double *outputs,
                            double *x) {
  const regression *data = state->data;
  const sparse_spec *spec = &data->spec;
  const double *scales = outputs + spec->coefficients + spec->lambdas;
  double zero = NAN;
  for (size_t j = 0; j < spec->coefficients; j++)
    zero = isnan(outputs[j]) ? zero : 0;
  for (size_t i = 0; i < data->globals; i++)
    state->scale[i] = given_or(scales[i] / spec->y_unit, 1 + zero);
  for (size_t j = 0; j < data->count; j++) {
    state->beta[j] =
        given_or(outputs[spec->beta_at[j]], zero) / spec->beta_unit[j];
    state->lambda[j] =
        given_or(outputs[(size_t)spec->beta_at[j] + spec->lambdas], 1 + zero);
  }
  state_store(state, x);
  for (size_t i = spec->flats; i-- > 0;) {
    const double *row = spec->flat_by_noise + i * spec->flats;
    const double noise =
        (given_or(outputs[spec->flat_at[i]], zero) - flat_mean(state, i)) /
        state->scale[SIGMA];
    x[i] =
        (noise - kernels()->dot(row + i + 1, x + i + 1, spec->flats - i - 1)) /
        row[i];
  }
}

double regression_log_jacobian(sparse_state *state, const double *x,
                               double *gradient) {
  const regression *data = state->data;
  const size_t dim = data->globals_at + data->globals;
  const double flats = (double)data->spec.flats;
  double *by_scale = gradient + data->globals_at;
  state_load(state, x);
  double total = flats * log(state->scale[SIGMA]);
  for (size_t i = 0; i < dim; i++) {
    gradient[i] = i >= data->lambda_at;
    total += gradient[i] * x[i];
  }
  by_scale[SIGMA] += flats;
  for (size_t j = 0; j < data->count; j++) {
    const double variance = prior_variance(state->scale, state->lambda[j]);
    const double slab_share = variance / square(state->scale[SLAB]);
    total += log(variance) / 2;
    gradient[data->lambda_at + j] += 1 - slab_share;
    by_scale[TAU] += 1 - slab_share;
    if (data->globals > SLAB) by_scale[SLAB] += slab_share;
  }
  return total;
}
