#include "regression/glm-small.h"

#include "math/scalar.h"
#include "math/vector.h"

/* Turned rows with less spread than this have only rounding error for columns.
 */
static const double LEAST_SPREAD = 1e-8;

/* Bhattacharya, Chakraborty and Mallick's draw: take one from the prior, and
 * correct it by the misfit that it leaves. */
void add_small_effects(glm_state *state, const double *noise) {
  const glm_spec *spec = state->spec;
  const response *rows = &spec->data.rows;
  const size_t columns = spec->x.columns;
  const double *row_noise = noise + columns,
               *factor_noise = row_noise + rows->count;
  double *dispersion = state->dispersion;
  const double sigma = dispersion[0] / sqrt(1 + dispersion[1]),
               small = sigma * sqrt(dispersion[1]),
               shared = dispersion[0] * sqrt(dispersion[2]),
               unseen = hypot(small, shared * spec->unseen_sd);
  glm_refresh(state);
  zero_vector(state->trial_eta, spec->x.stride);
  for (size_t j = 0; j < columns; j++)
    move_trial(state, j, spec->small_sd[j] * noise[j]);
  /* The betas move by x' times this. Their noise has the sd `unseen`, so this
   * first takes the excess out of the directions that the rows span. */
  double *pull = state->score;
  for (size_t i = 0; i < rows->count; i++) {
    const double drawn = state->trial_eta[i],
                 along = i < rows->factors
                             ? shared * sqrt(rows->factor_spread[i]) *
                                   factor_noise[i]
                             : 0;
    state->trial_eta[i] =
        state->eta[i] + small * drawn + along + sigma * row_noise[i];
    pull[i] = rows->spread[i] > LEAST_SPREAD
                  ? (along - (unseen - small) * drawn) / rows->spread[i]
                  : 0;
  }
  score_trial(state);
  kernels()->add_scaled(pull, square(small), state->trial_score, rows->count);
  for (size_t i = 0; i < rows->factors; i++)
    pull[i] += square(shared) * rows->factor_spread[i] / rows->spread[i] *
               state->trial_score[i];
  for (size_t j = 0; j < columns; j++)
    state->beta[j] +=
        spec->small_sd[j] *
        (unseen * noise[j] + spec->small_sd[j] * slope_along(state, j, pull));
  dispersion[0] = sigma;
  dispersion[1] = small * spec->small_sd[0];
  dispersion[2] = shared * spec->small_sd[0];
}

/* A negative sd stays so, and is then out of range. */
static double signed_odds(double sd, double unit) {
  return copysign(square(sd / unit), sd);
}

void join_small_effects(glm_state *state) {
  const double unit = state->spec->small_sd[0];
  double *dispersion = state->dispersion;
  dispersion[1] = signed_odds(dispersion[1], unit * dispersion[0]);
  dispersion[0] *= sqrt(1 + given_or(fabs(dispersion[1]), 0));
  if (state->spec->data.rows.factors)
    dispersion[2] = signed_odds(dispersion[2], unit * dispersion[0]);
}
