#include "sampler/chain.h"

#include <math.h>

#include "kernels/kernels.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/clock.h"
#include "runtime/memory.h"

enum { START_ATTEMPTS = 20, BLOCKS_A_THREAD = 300 };

size_t useful_threads(const model *target, const sampler_settings *settings,
                      size_t threads) {
  size_t blocks = 0;
  for (size_t g = 0; settings->algorithm == AUTO && g < target->group_count;
       g++) {
    if (target->groups[g].begin) blocks += target->groups[g].count;
  }
  return larger(1, smaller(threads, blocks / BLOCKS_A_THREAD));
}

chain *chain_new(const model *target, const sampler_settings *settings,
                 uint64_t number, size_t threads) {
  chain *self = NEW(chain, 1);
  self->target = target;
  self->settings = settings;
  self->work = target->new_work(target->data);
  self->random = rng_new(settings->seed, number);
  self->x = NEW(double, target->dim);
  self->gradient = NEW(double, target->dim);
  self->outputs = NEW(double, target->outputs + 1);
  atomic_init(&self->iterations_done, 0);
  self->team = team_new();
  if (settings->algorithm == ADVI) {
    self->advi = advi_new(target, self->work);
  } else if (settings->algorithm == PLAIN_NUTS || target->sweeps == 0) {
    self->nuts = nuts_new(target, self->work, settings);
  } else if (target->group_count > 0) {
    self->blocks =
        blocks_new(target, self->work, settings, self->team, threads);
  }
  return self;
}

static bool find_start(chain *self) {
  const model *target = self->target;
  for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    target->start(self->work, &self->random, self->x);
    for (size_t i = 0; i < target->dim; i++) {
      if (!isnan(self->init[i])) self->x[i] = self->init[i];
    }
    const double value =
        target->log_density(self->work, self->x, self->gradient);
    const double steepness =
        kernels->dot(self->gradient, self->gradient, target->dim);
    if (isfinite(value) && isfinite(steepness)) return true;
  }
  return false;
}

static double density_here(const chain *self) {
  const model *target = self->target;
  if (target->log_density_alone)
    return target->log_density_alone(self->work, self->x);
  return target->log_density(self->work, self->x, self->gradient);
}

/* Returns the new log density, or NaN if the transition did not give it. */
static double transition(chain *self, warmup_phase phase,
                         const atomic_bool *stop, double *stats) {
  rng *random = &self->random;
  if (self->nuts) {
    return nuts_transition(self->nuts, random, phase, stop, self->x, stats);
  }
  if (self->advi) {
    const double approximate = advi_draw(self->advi, random, self->x);
    const double exact = density_here(self);
    stats[STAT_LOG_RATIO] = exact - approximate;
    return exact;
  }
  double log_density = NAN;
  const warmup_phase whole = phase;
  for (size_t left = self->target->sweeps; left > 0 && !atomic_load(stop);
       left--) {
    phase.closes_window = whole.closes_window && left == 1;
    phase.is_last = whole.is_last && left == 1;
    phase.is_late = whole.is_late && left == 1;
    if (self->target->exact_moves) {
      log_density = self->target->exact_moves(self->work, random,
                                              phase.adapting, self->x);
    }
    if (!self->blocks) continue;
    log_density =
        blocks_transition(self->blocks, random, phase, stop, self->x, stats);
  }
  return log_density;
}

static void append_row(table_view *table, const double *row, size_t columns) {
  for (size_t i = 0; i < columns; i++)
    table->values[i * table->stride] = row[i];
  table->values++;
}

static void record_draw(chain *self, double log_density) {
  const model *target = self->target;
  if (isnan(log_density)) log_density = density_here(self);
  target->constrain(self->work, self->x, self->outputs);
  const sampler_settings *settings = self->settings;
  /* The kept outputs are in rising order, so they can close up in place. */
  for (size_t i = 0; i < settings->kept_count; i++)
    self->outputs[i] = self->outputs[settings->kept[i]];
  self->outputs[settings->kept_count] = log_density;
  append_row(&self->draws, self->outputs, settings->kept_count + 1);
}

static void iterate(chain *self, size_t first, size_t end,
                    const atomic_bool *stop) {
  for (size_t i = first; i < end && !atomic_load(stop); i++) {
    const warmup_phase phase = warmup_phase_at(i, self->settings->warmup);
    double stats[STAT_COUNT];
    for (int s = 0; s < STAT_COUNT; s++) stats[s] = NAN;
    const double log_density = transition(self, phase, stop, stats);
    if ((i - first) % self->settings->thin == 0) {
      append_row(&self->stats, stats, STAT_COUNT);
      if (!phase.adapting) record_draw(self, log_density);
    }
    atomic_store_explicit(&self->iterations_done, i + 1, memory_order_relaxed);
  }
}

void chain_run(chain *self, const atomic_bool *stop) {
  const double began = clock_seconds();
  self->started = find_start(self);
  if (self->started) {
    copy_vector(self->start, self->x, self->target->dim);
    if (self->advi) advi_fit(self->advi, &self->random, self->x, stop);
    iterate(self, 0, self->settings->warmup, stop);
    self->warmup_seconds = clock_seconds() - began;
    iterate(self, self->settings->warmup, self->settings->iterations, stop);
    self->sampling_seconds = clock_seconds() - began - self->warmup_seconds;
  }
  team_dismiss(self->team);
}
