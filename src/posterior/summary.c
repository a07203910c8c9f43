#include "posterior/summary.h"

#include <float.h>

#include "math/kernels.h"
#include "math/scalar.h"
#include "math/sort.h"
#include "math/vector.h"
#include "posterior/mixing.h"
#include "runtime/host.h"

/* An odd chain's middle draw is in neither half. */
static const uint32_t UNSPLIT = UINT32_MAX;

typedef struct {
  const summary_plan *plan;
  size_t count;
  ranked *sorted, *spare, *folded, **chain_end;
  uint32_t *split_index, *chain_of;
  double *scratch;
  mixing halves;
} summariser;

static summariser *summariser_new(const summary_plan *plan) {
  const size_t n = plan->iterations, count = n * plan->chains, half = n / 2;
  summariser *self = NEW(summariser, 1);
  *self = (summariser){.plan = plan,
                       .count = count,
                       .sorted = NEW(ranked, count),
                       .spare = NEW(ranked, count),
                       .folded = NEW(ranked, count),
                       .chain_end = NEW(ranked *, plan->chains),
                       .split_index = NEW(uint32_t, count),
                       .chain_of = NEW(uint32_t, count),
                       .scratch = NEW(double, count),
                       .halves = mixing_new(2 * plan->chains, half)};
  uint32_t next = 0;
  for (size_t i = 0; i < count; i++) {
    self->split_index[i] = n % 2 == 1 && i % n == half ? UNSPLIT : next++;
    self->chain_of[i] = (uint32_t)(i / n);
  }
  return self;
}

/* R's type 7. */
static double quantile(const ranked *sorted, size_t count, double prob) {
  const double position = prob * (double)(count - 1);
  const size_t below = (size_t)position;
  const double share = position - (double)below;
  const double lower = sorted[below].value;
  const double upper = sorted[smaller(below + 1, count - 1)].value;
  return lower == upper ? lower : (1 - share) * lower + share * upper;
}

static void describe(const summariser *self, const double *draws,
                     const ranked *sorted, size_t count, size_t fixed,
                     double *out, size_t stride) {
  copy_vector(self->scratch, draws, count);
  out[SUMMARY_MEAN * stride] = kernels()->centre(self->scratch, count);
  const double squares = kernels()->dot(self->scratch, self->scratch, count);
  if (count > 1) out[SUMMARY_SD * stride] = sqrt(squares / (double)(count - 1));
  for (size_t p = 0; p < self->plan->prob_count; p++) {
    out[(fixed + p) * stride] = quantile(sorted, count, self->plan->probs[p]);
  }
}

static void describe_chains(const summariser *self, const double *draws,
                            double *out, size_t stride) {
  const size_t n = self->plan->iterations, chains = self->plan->chains;
  const size_t columns = CHAIN_SUMMARY_FIXED + self->plan->prob_count;
  for (size_t c = 0; c < chains; c++) self->chain_end[c] = self->spare + c * n;
  for (const ranked *item = self->sorted; item < self->sorted + self->count;
       item++) {
    *self->chain_end[self->chain_of[item->index]]++ = *item;
  }
  for (size_t c = 0; c < chains; c++) {
    describe(self, draws + c * n, self->spare + c * n, n, CHAIN_SUMMARY_FIXED,
             out + c * columns * stride, stride);
  }
}

/* Puts normal scores in the half chains; tied draws share their mean rank. */
static void measure_ranks(summariser *self, const ranked *sorted) {
  ranked *kept = self->spare;
  size_t count = 0;
  for (size_t i = 0; i < self->count; i++) {
    kept[count].value = sorted[i].value;
    kept[count].index = self->split_index[sorted[i].index];
    count += kept[count].index != UNSPLIT;
  }
  for (size_t first = 0, end = 1; first < count; end++) {
    if (end < count && kept[end].value == kept[first].value) continue;
    const double score = self->plan->scores[first + end - 1];
    for (; first < end; first++) self->halves.series[kept[first].index] = score;
  }
  mixing_measure(&self->halves);
}

/* Distances from the median, in order, by merging outwards from it. */
static void fold(const summariser *self) {
  const ranked *sorted = self->sorted;
  const size_t count = self->count;
  const double median = quantile(sorted, count, 0.5);
  size_t below = count / 2, above = below;
  for (size_t i = 0; i < count; i++) {
    const double down = below > 0 ? median - sorted[below - 1].value : INFINITY;
    const double up = above < count ? sorted[above].value - median : INFINITY;
    const size_t goes_down = down < up;
    below -= goes_down;
    self->folded[i].value = down < up ? down : up;
    self->folded[i].index = sorted[goes_down ? below : above].index;
    above += 1 - goes_down;
  }
}

static void split_draws(summariser *self, const double *draws) {
  const size_t n = self->plan->iterations, half = n / 2;
  for (size_t c = 0; c < self->plan->chains; c++) {
    double *to = self->halves.series + 2 * c * half;
    copy_vector(to, draws + c * n, half);
    copy_vector(to + half, draws + (c + 1) * n - half, half);
  }
}

static double quantile_ess(summariser *self, const double *draws, double prob) {
  const double cut = quantile(self->sorted, self->count, prob);
  double *series = self->halves.series;
  split_draws(self, draws);
  for (size_t i = 0; i < self->halves.chains * self->halves.length; i++) {
    series[i] = series[i] <= cut;
  }
  mixing_measure(&self->halves);
  return mixing_ess(&self->halves);
}

static void store_defined(double *out, double value) {
  if (!isnan(value)) *out = value;
}

static void diagnose(summariser *self, const double *draws, double *out,
                     size_t stride) {
  measure_ranks(self, self->sorted);
  const double bulk_rhat = mixing_rhat(&self->halves);
  store_defined(out + SUMMARY_ESS_BULK * stride, mixing_ess(&self->halves));
  fold(self);
  measure_ranks(self, self->folded);
  store_defined(out + SUMMARY_RHAT * stride,
                fmax(bulk_rhat, mixing_rhat(&self->halves)));

  const double lower = quantile_ess(self, draws, 0.05);
  const double upper = quantile_ess(self, draws, 0.95);
  if (!isnan(lower + upper))
    out[SUMMARY_ESS_TAIL * stride] = fmin(lower, upper);

  split_draws(self, draws);
  mixing_measure(&self->halves);
  store_defined(out + SUMMARY_MCSE * stride,
                out[SUMMARY_SD * stride] / sqrt(mixing_ess(&self->halves)));
}

static void summarise(summariser *self, const double *draws, double *overall,
                      double *by_chain, size_t stride) {
  const size_t count = self->count;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(draws[i])) return;
  }
  sort_values(draws, count, self->sorted, self->spare);
  describe(self, draws, self->sorted, count, SUMMARY_FIXED, overall, stride);
  if (!self->plan->scores) return;
  describe_chains(self, draws, by_chain, stride);
  const double lowest = self->sorted[0].value;
  const double range = self->sorted[count - 1].value - lowest;
  if (self->halves.length > 1 && range > DBL_EPSILON * fabs(lowest)) {
    diagnose(self, draws, overall, stride);
  }
}

enum { VARIABLES_A_TASK = 8 };

typedef struct {
  summariser **workers;
  const double *draws;
  const int *columns;
  size_t variables, draw_count;
  double *overall, *by_chain;
} summary_job;

static void summarise_some(void *context, size_t task, size_t worker) {
  const summary_job *job = context;
  const size_t first = task * VARIABLES_A_TASK;
  const size_t end = smaller(first + VARIABLES_A_TASK, job->variables);
  for (size_t v = first; v < end && !stop_requested(); v++) {
    summarise(job->workers[worker],
              job->draws + (size_t)job->columns[v] * job->draw_count,
              job->overall + v, job->by_chain + v, job->variables);
  }
}

void summarise_variables(const summary_plan *plan, const double *draws,
                         const int *columns, size_t variables, size_t threads,
                         double *overall, double *by_chain) {
  const size_t tasks = (variables + VARIABLES_A_TASK - 1) / VARIABLES_A_TASK;
  threads = larger(1, smaller(threads, tasks));
  summary_job job = {
      NEW(summariser *, threads),      draws,   columns, variables,
      plan->iterations * plan->chains, overall, by_chain};
  for (size_t t = 0; t < threads; t++) job.workers[t] = summariser_new(plan);
  run_tasks(summarise_some, NULL, &job, tasks, threads);
}
