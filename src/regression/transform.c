#include "regression/transform.h"

#include "math/scalar.h"

parameter_list regression_parameters(const regression *data) {
  parameter_list list = coefficient_parameters(&data->spec.layout);
  add_parameter(&list, (parameter){"sigma", 0, {0}});
  if (data->globals > SLAB) add_parameter(&list, (parameter){"c", 0, {0}});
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
  const size_t globals_at = spec->layout.coefficients + spec->layout.lambdas;
  state_load(state, x);
  write_penalised(&spec->layout, state->beta, state->lambda, data->count,
                  outputs);
  for (size_t i = 0; i < spec->layout.flats; i++) {
    outputs[spec->layout.flat_at[i]] =
        flat_mean(state, i) +
        state->scale[SIGMA] *
            kernels()->dot(spec->flat_by_noise + i * spec->layout.flats, x,
                           spec->layout.flats);
  }
  for (size_t i = 0; i < data->globals; i++)
    outputs[globals_at + i] = state->scale[i] * spec->layout.y_unit;
}

void regression_unconstrain(sparse_state *state, const double *outputs,
                            double *x) {
  const regression *data = state->data;
  const sparse_spec *spec = &data->spec;
  const double *scales =
      outputs + spec->layout.coefficients + spec->layout.lambdas;
  const double zero = read_penalised(&spec->layout, outputs, data->count,
                                     state->beta, state->lambda);
  for (size_t i = 0; i < data->globals; i++)
    state->scale[i] = given_or(scales[i] / spec->layout.y_unit, 1 + zero);
  state_store(state, x);
  for (size_t i = spec->layout.flats; i-- > 0;) {
    const double *row = spec->flat_by_noise + i * spec->layout.flats;
    const double noise = (given_or(outputs[spec->layout.flat_at[i]], zero) -
                          flat_mean(state, i)) /
                         state->scale[SIGMA];
    x[i] = (noise - kernels()->dot(row + i + 1, x + i + 1,
                                   spec->layout.flats - i - 1)) /
           row[i];
  }
}

double regression_log_jacobian(sparse_state *state, const double *x,
                               double *gradient) {
  const regression *data = state->data;
  const size_t dim = data->globals_at + data->globals;
  const double flats = (double)data->spec.layout.flats;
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
