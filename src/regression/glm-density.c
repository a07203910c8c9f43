#include "regression/glm-density.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "regression/glm-small.h"

/* The derivatives of log lambda, where that is above zero, by its coordinate
 * and by the share's. */
typedef struct {
  double own, share;
} lambda_slopes;

static lambda_slopes slopes_of(const glm_state *state, size_t j,
                               const double *x) {
  if (!has_point_mass(state->spec)) return (lambda_slopes){1, 0};
  const local_prior *local = &state->spec->prior.local;
  const double lambda = state->lambda[j],
               by_log_tail =
                   local->tail(lambda) /
                   exp(local->log_constant + local->density(lambda, local->df));
  return (lambda_slopes){by_log_tail * logistic(x[state->at.lambda + j]),
                         by_log_tail * (1 - state->share)};
}

/* Adds slopes by column j's log lambda and by the log of its prior sd. */
static void add_scale_slopes(const glm_state *state, size_t j, const double *x,
                             double by_log_lambda, double by_log_sd,
                             double *gradient) {
  const glm_places at = state->at;
  const double slab_share = prior_variance(state->scale, state->lambda[j]) /
                            square(state->scale[SLAB]);
  const lambda_slopes slopes = slopes_of(state, j, x);
  by_log_lambda += by_log_sd * (1 - slab_share);
  gradient[at.lambda + j] += by_log_lambda * slopes.own;
  gradient[at.tau] += by_log_sd * (1 - slab_share);
  if (at.share > at.slab) gradient[at.slab] += by_log_sd * slab_share;
  if (at.noise > at.share) gradient[at.share] += by_log_lambda * slopes.share;
}

/* The logits of the uniforms behind the lambdas, and of the share. */
static double point_mass_terms(const glm_state *state, const double *x,
                               double *gradient) {
  const glm_places at = state->at;
  const double effects = state->spec->prior_effects,
               shapes = effects + state->spec->prior_zeros;
  double total = effects * x[at.share] - shapes * log1p_exp(x[at.share]);
  log_sum sums = {0, 1};
  if (gradient) gradient[at.share] += effects - shapes * state->share;
  for (size_t i = at.lambda; i < at.tau; i++) {
    const double small = exp(-fabs(x[i]));
    total -= fabs(x[i]);
    add_log(&sums, 1 + small);
    if (gradient) gradient[i] += copysign((1 - small) / (1 + small), -x[i]);
  }
  return total - 2 * log_sum_value(sums);
}

/* With a point mass, the coordinates already give lambda its prior. */
static double lambda_prior(const glm_spec *spec, double lambda, double *slope) {
  const local_prior *local = &spec->prior.local;
  *slope = has_point_mass(spec) ? 0 : local->slope(lambda, local->df);
  return has_point_mass(spec) ? 0 : local->density(lambda, local->df);
}

double glm_log_density(glm_state *state, const double *x, double *gradient) {
  const glm_spec *spec = state->spec;
  const glm_places at = state->at;
  glm_load(state, x);
  glm_refresh(state);
  if (gradient) zero_vector(gradient, at.dim);
  double slope[GLOBALS] = {0};
  double total =
      state->log_likelihood + global_prior(&spec->prior, state->scale, slope) -
      kernels()->dot(x + at.beta, x + at.beta, spec->count) / 2 +
      spec->family.other_terms(&spec->data, state->dispersion, state->eta,
                               gradient ? gradient + at.dispersion : NULL);
  if (has_point_mass(spec)) total += point_mass_terms(state, x, gradient);
  total -= kernels()->dot(x + at.noise, x + at.noise, at.dim - at.noise) / 2;
  if (gradient)
    kernels()->add_scaled(gradient + at.noise, -1, x + at.noise,
                          at.dim - at.noise);
  for (size_t j = 0; j < spec->count; j++) {
    if (gradient) gradient[at.beta + j] = -x[at.beta + j];
    if (has_point_mass(spec) && state->lambda[j] == 0) continue;
    double by_log_lambda;
    total += lambda_prior(spec, state->lambda[j], &by_log_lambda);
    if (!gradient) continue;
    const double by_beta = slope_along(state, j, state->score);
    gradient[at.beta + j] +=
        by_beta * sqrt(prior_variance(state->scale, state->lambda[j]));
    add_scale_slopes(state, j, x, by_log_lambda, by_beta * state->beta[j],
                     gradient);
  }
  if (!gradient) return total;
  for (size_t i = 0; i < at.beta; i++)
    gradient[i] = slope_along(state, spec->count + i, state->score);
  gradient[at.tau] += slope[TAU];
  if (spec->family.has_sigma) gradient[at.dispersion] += slope[SIGMA];
  if (at.share > at.slab) gradient[at.slab] += slope[SLAB];
  return total;
}

/* A point mass has no density, so with one the first three kinds of coordinate
 * count as parameters in their own right. */
double glm_log_jacobian(glm_state *state, const double *x, double *gradient) {
  const glm_places at = state->at;
  const bool is_smooth = !has_point_mass(state->spec);
  glm_load(state, x);
  double total = 0;
  for (size_t i = 0; i < at.dim; i++) {
    gradient[i] = i >= at.tau && i < at.share;
    total += gradient[i] * x[i];
  }
  for (size_t j = 0; is_smooth && j < state->spec->count; j++) {
    total += x[at.lambda + j] +
             log(prior_variance(state->scale, state->lambda[j])) / 2;
    add_scale_slopes(state, j, x, 1, 1, gradient);
  }
  if (is_smooth) return total;
  gradient[at.share] = 1 - 2 * state->share;
  return total + log(state->share * (1 - state->share));
}

parameter_list glm_parameters(const glm_spec *spec) {
  parameter_list list = coefficient_parameters(&spec->layout);
  for (size_t i = 0; i < spec->family.dispersions; i++)
    add_parameter(&list, (parameter){spec->family.dispersion_names[i], 0, {0}});
  if (isfinite(spec->prior.slab_scale))
    add_parameter(&list, (parameter){"c", 0, {0}});
  if (has_point_mass(spec)) add_parameter(&list, (parameter){"share", 0, {0}});
  return list;
}

static double dispersion_unit(const glm_spec *spec, size_t index) {
  return (spec->family.has_sigma && index == 0) || spec->small_sd
             ? spec->layout.y_unit
             : 1;
}

static double intercept_shift(const glm_spec *spec, const double *outputs,
                              double missing) {
  const coefficient_layout *layout = &spec->layout;
  double shift = spec->y_centre;
  for (size_t j = 1; j < layout->coefficients; j++)
    shift -= spec->centre[j - 1] * given_or(outputs[j], missing);
  return shift;
}

void glm_constrain(glm_state *state, const double *x, double *outputs) {
  const glm_spec *spec = state->spec;
  const coefficient_layout *layout = &spec->layout;
  glm_load(state, x);
  if (spec->small_sd) add_small_effects(state, x + state->at.noise);
  write_penalised(layout, state->beta, state->lambda, spec->count, outputs);
  for (size_t i = 0; i < layout->flats; i++)
    outputs[layout->flat_at[i]] =
        state->beta[spec->count + i] * spec->flat_unit[i];
  if (layout->coefficients > layout->lambdas)
    outputs[0] += intercept_shift(spec, outputs, NAN);
  outputs += layout->coefficients + layout->lambdas;
  *outputs++ = state->scale[TAU] * layout->y_unit;
  for (size_t i = 0; i < spec->family.dispersions; i++)
    *outputs++ = state->dispersion[i] * dispersion_unit(spec, i);
  if (isfinite(spec->prior.slab_scale))
    *outputs++ = state->scale[SLAB] * layout->y_unit;
  if (has_point_mass(spec)) *outputs = state->share;
}

void glm_unconstrain(glm_state *state, const double *outputs, double *x) {
  const glm_spec *spec = state->spec;
  const coefficient_layout *layout = &spec->layout;
  const double zero =
      read_penalised(layout, outputs, spec->count, state->beta, state->lambda);
  for (size_t i = 0; i < layout->flats; i++) {
    const double shift = i == 0 && layout->coefficients > layout->lambdas
                             ? intercept_shift(spec, outputs, zero)
                             : 0;
    state->beta[spec->count + i] =
        (given_or(outputs[layout->flat_at[i]], zero) - shift) /
        spec->flat_unit[i];
  }
  outputs += layout->coefficients + layout->lambdas;
  state->scale[TAU] = given_or(*outputs++ / layout->y_unit, 1 + zero);
  for (size_t i = 0; i < spec->family.dispersions; i++)
    state->dispersion[i] = *outputs++ / dispersion_unit(spec, i);
  if (spec->small_sd) join_small_effects(state);
  if (isfinite(spec->prior.slab_scale))
    state->scale[SLAB] = given_or(*outputs++ / layout->y_unit, 1 + zero);
  if (has_point_mass(spec)) state->share = given_or(*outputs, 0.5 + zero);
  glm_store(state, NULL, x);
}
