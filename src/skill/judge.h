#ifndef HMCFIT_SKILL_JUDGE_H
#define HMCFIT_SKILL_JUDGE_H

#include <stdint.h>

#include "math/scalar.h"
#include "model.h"

/* A judge's records, and the parameters that every skill model gives it. */

enum { USERS, PROBLEMS, SIDES };

typedef enum { CELL_FAILED, CELL_SOLVED, CELL_UNAVAILABLE, STATES } cell_state;

/* Labels are scaled, and have had their mean, `origin`, taken off. */
typedef struct {
  size_t count[SIDES], cells;
  const int *member[SIDES]; /* of each recorded cell */
  const cell_state *state;
  const double *label, *label_sd; /* each difficulty's prior */
  const int *rated;
  const double *level_guess[SIDES];
  const double *gap; /* NULL, or the periods since the row before: see walk.h */
  double origin, skill_df;
  bool logit, own_sigmas;
} judge_spec;

/* What a parameter measures decides its transform, and how it follows a change
 * of the scale's origin or unit. */
typedef enum {
  LEVEL,    /* less the origin */
  DISTANCE, /* the log */
  NUMBER,   /* as it is */
  POSITIVE, /* the log */
  CHANCE    /* the logit */
} quantity;

static inline bool is_logged(quantity kind) {
  return kind == DISTANCE || kind == POSITIVE;
}

#define NO_COORDINATE SIZE_MAX

typedef struct {
  size_t count, at[MAX_BLOCK_DIM];
} small_set;

enum { MAX_POPULATIONS = 4 };

/* Skills are the first coordinates. */
typedef struct {
  judge_spec spec;
  const struct attempt_model *attempts;
  const void *own; /* what that model adds */
  parameter_list parameters;
  size_t dim;
  size_t *coordinate_of; /* by output; NO_COORDINATE if it is fixed */
  double *fixed;         /* by output */
  quantity *kind;        /* by coordinate, as is the next */
  double *guess;
  size_t difficulty; /* its first output */
  /* Coordinates. `sigma` is the first, and `usual_sigma` is that or sigma0. */
  size_t mu_pf, s_pf, sigma, usual_sigma, s_sigma, drift, s_walk;
  /* The blocks: the first outputs of each side's own parameters, coordinates
   * that only the prior holds, and coordinates that every row reads. */
  small_set traits[SIDES], populations[MAX_POPULATIONS], shared;
  size_t population_count;
  size_t
      leading_trait; /* of users: the one on which the prior hangs the rest */
} judge;

/* A judge with skills and difficulties. Its other parameters are declared in
 * order, with declare_populations() among them. */
judge *judge_new(const judge_spec *spec);
void declare_populations(judge *self);

/* Gives each member of a side a value, and returns its first output. Guesses
 * are coordinates. A member is held at its guess where `is_fixed` (or NULL)
 * says. */
size_t declare_trait(judge *self, int side, const char *name, quantity kind,
                     const double *guess, const bool *is_fixed);

/* Adds the scalar to `block`, and returns its coordinate. */
size_t declare_scalar(judge *self, const char *name, quantity kind,
                      double guess, small_set *block);

double constrained(const judge *self, quantity kind, double x);
void judge_constrain(const judge *self, const double *x, double *outputs);
/* Outputs are read from `stride` apart. */
void judge_unconstrain(const judge *self, const double *outputs, size_t stride,
                       double *x);
double judge_log_jacobian(const judge *self, const double *x, double *gradient);

static inline size_t unrated_problems(const judge *self) {
  size_t unrated = 0;
  for (size_t q = 0; q < self->spec.count[PROBLEMS]; q++)
    unrated += !self->spec.rated[q];
  return unrated;
}

static inline double output_value(const judge *self, size_t output,
                                  const double *x) {
  const size_t at = self->coordinate_of[output];
  return at == NO_COORDINATE ? self->fixed[output] : x[at];
}

static inline double difficulty_of(const judge *self, size_t problem,
                                   const double *x) {
  return output_value(self, self->difficulty + problem, x);
}

/* None for a user whose problems each have their own. */
static inline size_t row_sigma_at(const judge *self, int side, size_t member) {
  if (!self->spec.own_sigmas) return self->sigma;
  return side == USERS ? NO_COORDINATE : self->sigma + member;
}

static inline double coordinate_or_zero(size_t at, const double *x) {
  return at == NO_COORDINATE ? 0 : x[at];
}

static inline void add_slope(double *gradient, size_t at, double slope) {
  if (at != NO_COORDINATE) gradient[at] += slope;
}

/* Past these, single precision overflows and the posterior has no mass. */
enum {
  MAX_LOG_ODDS = 40,
  MAX_LOG_SIGMA = 20,
  MAX_LEVEL = 1000000,
  MAX_NODES = 768
};

static inline float bounded_exp(double x, double limit) {
  return expf((float)clamp(x, -limit, limit));
}

/* Of a mesh, in sigmas. The logistic curve is the smoother. */
static inline double mesh_spacing(const judge_spec *spec) {
  return spec->logit ? 0.5 : 0.25;
}

#endif
