#include "skill/popularity-profile.h"

#include "math/kernels.h"
#include "skill/popularity-likelihood.h"

/* The nodes span these many prior sds. Rare problems lean to being hard. */
static const double LOWEST = -3.5, HIGHEST = 4.5;

/* Of exp(slope t), from 0 to `share`. */
static double area(double slope, double share) {
  return fabs(slope) < 1e-9 ? share : expm1(slope * share) / slope;
}

static double slope_after(const problem_profile *self, size_t node) {
  return self->log_density[node + 1] - self->log_density[node];
}

static void normalise(problem_profile *self) {
  double peak = -INFINITY, *density = self->density;
  for (size_t i = 0; i < PROFILE_NODES; i++)
    peak = self->log_density[i] > peak ? self->log_density[i] : peak;
  for (size_t i = 0; i < PROFILE_NODES; i++)
    density[i] = self->log_density[i] =
        clamp(self->log_density[i] - peak, -25, 0);
  kernels()->exponentiate(density, PROFILE_NODES);
  self->below[0] = 0;
  for (size_t i = 0; i + 1 < PROFILE_NODES; i++) {
    const double slope = slope_after(self, i);
    self->below[i + 1] =
        self->below[i] + (fabs(slope) < 0.01
                              ? density[i] * area(slope, 1)
                              : (density[i + 1] - density[i]) / slope);
  }
}

void find_profile(const skill_work *work, const double *x,
                  problem_profile *self) {
  const judge *data = work->judge;
  const popularity_model *own = data->own;
  const double label = data->spec.label[work->member],
               sd = data->spec.label_sd[work->member],
               step = (HIGHEST - LOWEST) / (PROFILE_NODES - 1);
  rate_profile *nodes = &self->nodes;
  self->first = label + LOWEST * sd;
  self->spacing = step * sd;
  nodes->prior_precision = (float)(1 / square(work->scale[own->s_b]));
  for (size_t i = 0; i < PROFILE_NODES; i++) {
    const double level = self->first + (double)i * self->spacing;
    nodes->level[i] = (float)level;
    nodes->prior_mean[i] =
        (float)(coordinate_or_zero(own->mu_unrated, x) + x[own->slope] * level);
  }
  popularity_profile(work->rows, x, nodes);
  for (size_t i = 0; i < PROFILE_NODES; i++)
    self->log_density[i] =
        nodes->log_likelihood[i] - square(LOWEST + (double)i * step) / 2;
  normalise(self);
}

static double between(const float *values, size_t node, double share) {
  return values[node] + share * ((double)values[node + 1] - values[node]);
}

static double log_volume(const problem_profile *self, size_t node,
                         double share) {
  return log(between(self->nodes.sd, node, share) *
             self->below[PROFILE_NODES - 1]) -
         self->log_density[node] - share * slope_after(self, node);
}

profile_place place_in(const problem_profile *self, double difficulty,
                       double popularity) {
  const double position = (difficulty - self->first) / self->spacing;
  if (!(position >= 0 && position < PROFILE_NODES - 1))
    return (profile_place){0, 0, NAN};
  const size_t node = (size_t)position;
  const double share = position - (double)node,
               below =
                   self->below[node] +
                   self->density[node] * area(slope_after(self, node), share);
  return (profile_place){
      below / self->below[PROFILE_NODES - 1],
      (popularity - between(self->nodes.centre, node, share)) /
          between(self->nodes.sd, node, share),
      log_volume(self, node, share)};
}

double take_place(const problem_profile *self, profile_place place,
                  double *difficulty, double *popularity) {
  const double below = place.quantile * self->below[PROFILE_NODES - 1];
  size_t node = 0;
  while (node + 2 < PROFILE_NODES && self->below[node + 1] < below) node++;
  const double slope = slope_after(self, node),
               mass = (below - self->below[node]) / self->density[node],
               share = fabs(slope) < 1e-9 ? mass : log1p(slope * mass) / slope;
  *difficulty = self->first + ((double)node + share) * self->spacing;
  *popularity = between(self->nodes.centre, node, share) +
                place.z * between(self->nodes.sd, node, share);
  return log_volume(self, node, share);
}
