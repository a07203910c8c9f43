#include "regression/glm-small.h"

#include "math/scalar.h"

/* Bhattacharya, Chakraborty and Mallick's draw: take one from the prior, and
 * correct it by the misfit that it leaves. */
void add_small_effects(glm_state *state, const double *noise) {
  const glm_spec *spec = state->spec;
  const size_t columns = spec->x.columns;
  const double sigma = state->dispersion[0] / sqrt(1 + state->dispersion[1]),
               small = sigma * sqrt(state->dispersion[1]);
  for (size_t j = 0; j < columns; j++)
    state->beta[j] += small * spec->small_sd[j] * noise[j];
  glm_refresh(state);
  for (size_t i = 0; i < spec->x.rows; i++)
    state->trial_eta[i] = state->eta[i] + sigma * noise[columns + i];
  score_trial(state);
  for (size_t j = 0; j < columns; j++)
    state->beta[j] += square(small * spec->small_sd[j]) *
                      slope_along(state, j, state->trial_score);
  state->dispersion[0] = sigma;
  state->dispersion[1] = small * spec->small_sd[0];
}

void join_small_effects(glm_state *state) {
  const double sigma = state->dispersion[0],
               odds = square(state->dispersion[1] / state->spec->small_sd[0] /
                             sigma);
  state->dispersion[0] = sigma * sqrt(1 + given_or(odds, 0));
  state->dispersion[1] = copysign(odds, state->dispersion[1]);
}
