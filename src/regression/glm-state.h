#ifndef HMCFIT_REGRESSION_GLM_STATE_H
#define HMCFIT_REGRESSION_GLM_STATE_H

#include "math/matrix.h"
#include "regression/families.h"
#include "regression/shrinkage.h"

/* Regression in any family, with weights and offsets, and with or without a
 * point mass at lambda = 0. R has standardised the data. */
typedef struct {
  matrix x;             /* the penalised columns, and then the flat ones */
  rough_matrix rough_x; /* the model makes this */
  size_t count;         /* of penalised columns */
  tallied_response data;
  const double *offset;
  regression_family family;
  scale_prior prior;
  double pseudo_sigma; /* stands for sigma in a family that has none */
  /* With a point mass, the share of lambdas above zero is beta of these two.
   * The second is zero if there is none. */
  double prior_effects, prior_zeros;
  coefficient_layout layout;
  /* A flat coefficient is its own times `flat_unit`. The intercept, which is
   * the first if there is one, then gains `y_centre` less centre' coefficients.
   */
  const double *flat_unit, *centre;
  double y_centre;
  const double *guess;    /* for each column */
  const double *small_sd; /* for each column, or NULL; see glm-small.h */
  double unseen_sd;       /* the same */
} glm_spec;

/* The coordinates are the flat coefficients, each beta over its prior sd, one
 * for each lambda, the log of tau, the dispersions', the log of any slab's c,
 * and the logit of any `share`, and then any noise for glm-small.h.
 *
 * Without a point mass, lambda's is its log. With one, it is the logit of a
 * uniform u, and lambda is the quantile at u of a mixture of zero and a
 * half-Cauchy, so that the density stays continuous for NUTS. */
typedef struct {
  size_t beta, lambda, tau, dispersion, slab, share, noise, dim;
} glm_places;

glm_places glm_places_of(const glm_spec *spec);

/* A point on the scale that the updates work in, with what follows from it. */
typedef struct {
  const glm_spec *spec;
  glm_places at;
  double *beta; /* for every column */
  double *lambda;
  double scale[GLOBALS], dispersion[MAX_DISPERSIONS], share;
  double *eta, *score, log_likelihood;
  /* The same three at a point on trial. */
  double *trial_eta, *trial_score, trial_log_likelihood;
} glm_state;

glm_state glm_state_new(const glm_spec *spec);
void glm_load(glm_state *self, const double *x);

/* A lambda of zero leaves its two coordinates free, and they are drawn from
 * their prior, or put at its middle if `random` is NULL. */
void glm_store(const glm_state *self, rng *random, double *x);

void glm_set_dispersion(glm_state *self, size_t index, double coordinate);

/* Works out eta, the score and the log likelihood afresh. */
void glm_refresh(glm_state *self);

/* A trial begins at eta, is moved by adding columns to `trial_eta`, is scored,
 * which gives its gain in log likelihood, and may then be kept. */
void begin_trial(const glm_state *self);
void move_trial(const glm_state *self, size_t j, double by);
double score_trial(glm_state *self);
void keep_trial(glm_state *self);

/* Begins a trial in which the `listed` columns' betas are `to`, and scores it.
 * Only an exact trial may be kept; a rough one serves to steer a trajectory.
 * `scratch` has a place for each. */
double try_betas(glm_state *self, const size_t *listed, size_t count,
                 const double *to, bool is_exact, double *scratch);

static inline void rough_slopes(const glm_state *self, const size_t *listed,
                                size_t count, const double *score,
                                double *slopes) {
  regression_kernels()->dot_listed(slopes, &self->spec->rough_x, listed, count,
                                   score);
}

static inline bool has_point_mass(const glm_spec *spec) {
  return spec->prior_zeros > 0;
}

static inline double slope_along(const glm_state *self, size_t j,
                                 const double *score) {
  return kernels()->dot(column(&self->spec->x, j), score, self->spec->x.stride);
}

/* What takes the information that the family gives to the true one. */
static inline double information_unit(const glm_state *self) {
  return self->spec->family.has_sigma
             ? 1 / (self->scale[SIGMA] * self->scale[SIGMA])
             : 1;
}

#endif
