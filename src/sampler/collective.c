#include "sampler/collective.h"

#include "math/vector.h"
#include "runtime/host.h"
#include "sampler/moments-chart.h"

/* Where the posterior curves, the mean curvature is too steep along it, so
 * trajectories are long, and longer if gradients are quick. */
static const double TURN = 3, LONG_TURN = 5;

/* The bands stay as they are after this many moves. */
enum { SETTLED = 80 };

struct collective {
  const model *target;
  moments_chart *chart;
  dense_hmc *hmc;
  density_function density;
  void *context;
  size_t moves;
  double *moments, *straight, *trial, *by_x;
  double trial_density; /* without the chart's Jacobian */
};

static void straighten(const model *target, double sign, double *x) {
  if (target->collective->straighten)
    target->collective->straighten(target->data, sign, x);
}

static double chart_density(void *context, const double *point,
                            double *gradient) {
  collective *self = context;
  const model *target = self->target;
  chart_place(self->chart, point, self->straight);
  copy_vector(self->trial, self->straight, target->dim);
  straighten(target, -1, self->trial);
  self->trial_density = self->density(self->context, self->trial, self->by_x);
  if (target->collective->straighten)
    target->collective->straighten_gradient(target->data, self->trial,
                                            self->by_x);
  return self->trial_density +
         chart_pull_back(self->chart, point, self->by_x, gradient);
}

collective *collective_new(const model *target, double adapt_delta,
                           density_function density, void *context) {
  moments_chart *chart = chart_new(target->collective);
  const size_t dim = chart_dim(chart);
  collective *self = NEW(collective, 1);
  *self = (collective){
      .chart = chart,
      .hmc = dense_hmc_new((dense_spec){
          dim, chart_independent_bands(chart), chart_band_dim(chart),
          chart_density, self, target->collective->is_quick ? LONG_TURN : TURN,
          adapt_delta}),
      .density = density,
      .context = context,
      .target = target,
      .moments = NEW(double, dim),
      .straight = NEW(double, target->dim),
      .trial = NEW(double, target->dim),
      .by_x = NEW(double, target->dim)};
  return self;
}

dense_result collective_move(collective *self, rng *random, warmup_phase phase,
                             double *x, double *log_density) {
  if (++self->moves == 1 || (phase.closes_window && self->moves < SETTLED))
    chart_choose_bands(self->chart, x);
  copy_vector(self->straight, x, self->target->dim);
  straighten(self->target, 1, self->straight);
  chart_read(self->chart, self->straight, self->moments);
  dense_hmc_start(self->hmc, phase, self->moments);
  const double before = self->trial_density;
  const dense_result result = dense_hmc_move(self->hmc, random, phase.adapting);
  if (result.is_kept) copy_vector(x, self->trial, self->target->dim);
  *log_density = result.is_kept ? self->trial_density : before;
  return result;
}
