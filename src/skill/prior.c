#include "skill/prior.h"

#include "skill/walk.h"

static void fill_scales(const judge *data, const small_set *block,
                        const double *x, double *scale) {
  for (const size_t *at = block->at; at < block->at + block->count; at++) {
    if (is_logged(data->kind[*at])) scale[*at] = exp(x[*at]);
  }
}

prior_point prior_point_at(const judge *data, const double *x, double *scale,
                           double *gradient) {
  for (size_t i = 0; i < data->population_count; i++)
    fill_scales(data, data->populations + i, x, scale);
  fill_scales(data, &data->shared, x, scale);
  return (prior_point){data, x, scale, gradient};
}

/* `count` coordinates from `first`, drawn from a Student-t or a normal. */
static double population(const prior_point *at, size_t location_at,
                         size_t scale_at, size_t first, size_t count,
                         double df) {
  const double *x = at->x, location = x[location_at],
               precision = 1 / square(at->scale[scale_at]);
  double penalty = 0, pull_sum = 0, spread = 0;
  for (size_t i = first; i < first + count; i++) {
    const double gap = x[i] - location;
    double pull = gap * precision;
    if (isfinite(df)) {
      penalty += (df + 1) * log1p(gap * pull / df);
      pull *= (df + 1) / (df + gap * pull);
    }
    at->gradient[i] -= pull;
    pull_sum += pull;
    spread += pull * gap;
  }
  at->gradient[location_at] += pull_sum;
  at->gradient[scale_at] += spread - (double)count;
  return -(isfinite(df) ? penalty : spread) / 2 - (double)count * x[scale_at];
}

double normal_prior(const prior_point *at, size_t coordinate, double mean,
                    double sd) {
  const double gap = at->x[coordinate] - mean, pull = gap / square(sd);
  at->gradient[coordinate] -= pull;
  return -gap * pull / 2;
}

double half_normal_prior(const prior_point *at, size_t coordinate, double sd) {
  const double squared = square(at->scale[coordinate] / sd);
  at->gradient[coordinate] += 1 - squared;
  return at->x[coordinate] - squared / 2;
}

/* Over time, the step out of the last row reads its skill too. */
static double skills_prior(const prior_point *at, size_t first, size_t end) {
  const judge *data = at->judge;
  const judge_spec *spec = &data->spec;
  if (!spec->gap)
    return population(at, data->mu_pf, data->s_pf, first, end - first,
                      spec->skill_df);
  double total =
      end < spec->count[USERS] && spec->gap[end] > 0 ? step_prior(at, end) : 0;
  for (size_t n = first; n < end; n++)
    total += spec->gap[n] > 0 ? step_prior(at, n)
                              : population(at, data->mu_pf, data->s_pf, n, 1,
                                           spec->skill_df);
  return total;
}

double members_prior(const prior_point *at, int side, size_t first,
                     size_t end) {
  const judge *data = at->judge;
  const judge_spec *spec = &data->spec;
  double total = data->attempts->members_prior
                     ? data->attempts->members_prior(at, side, first, end)
                     : 0;
  if (side == USERS) return total + skills_prior(at, first, end);
  for (size_t q = first; q < end; q++) {
    const size_t own = data->coordinate_of[data->difficulty + q];
    if (own != NO_COORDINATE)
      total += normal_prior(at, own, spec->label[q], spec->label_sd[q]);
  }
  if (!spec->own_sigmas) return total;
  return total + population(at, data->usual_sigma, data->s_sigma,
                            data->sigma + first, end - first, INFINITY);
}

double whole_prior(const prior_point *at) {
  const judge *data = at->judge;
  double total = data->attempts->hyperprior(at);
  if (data->spec.gap)
    total += normal_prior(at, data->drift, 0, 0.1) +
             normal_prior(at, data->s_walk, log(0.04), 0.5);
  for (int side = 0; side < SIDES; side++)
    total += members_prior(at, side, 0, data->spec.count[side]);
  return total;
}
