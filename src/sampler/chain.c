#include "sampler/chain.h"

#include <math.h>

#include "math/kernels.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/clock.h"
#include "runtime/host.h"
#include "sampler/effort.h"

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
  self->outputs = NEW(double, target->parameters.outputs + 1);
  self->seen = NEW(autocorrelation, target->dim);
  self->start = NEW(double, target->dim);
  self->sweeps = 1;
  self->thin = settings->thin;
  atomic_init(&self->iterations_done, 0);
  self->team = team_new();
  if (settings->algorithm == ADVI) {
    self->advi = advi_new(target, self->work);
  } else if (settings->algorithm == PLAIN_NUTS) {
    self->nuts = nuts_new(target, self->work, settings);
  } else if (target->group_count > 0) {
    self->blocks =
        blocks_new(target, self->work, settings, self->team, threads);
  }
  return self;
}

static bool find_start(chain *self) {
  const model *target = self->target;
  for (int attempt = 0; attempt < START_ATTEMPTS && !stop_requested();
       attempt++) {
    target->start(self->work, &self->random, self->x);
    for (size_t i = 0; i < target->dim; i++) {
      if (!isnan(self->init[i])) self->x[i] = self->init[i];
    }
    const double value =
        target->log_density(self->work, self->x, self->gradient);
    const double steepness =
        kernels()->dot(self->gradient, self->gradient, target->dim);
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

static double sweep_blocks(chain *self, warmup_phase whole, double *stats) {
  double log_density = NAN;
  warmup_phase phase = whole;
  for (size_t left = self->sweeps; left > 0 && !stop_requested(); left--) {
    phase.closes_window = whole.closes_window && left == 1;
    phase.is_last = whole.is_last && left == 1;
    log_density =
        blocks_transition(self->blocks, &self->random, phase, self->x, stats);
  }
  return log_density;
}

/* Returns the new log density, or NaN if the transition did not give it. */
static double transition(chain *self, warmup_phase phase, double *stats) {
  rng *random = &self->random;
  if (self->nuts) {
    if (self->target->jump) self->target->jump(self->work, random, self->x);
    return nuts_transition(self->nuts, random, phase, self->x, stats);
  }
  if (self->blocks) return sweep_blocks(self, phase, stats);
  if (!self->advi) {
    return self->target->exact_moves(self->work, random, phase.adapting,
                                     self->sweeps, self->x);
  }
  const double approximate = advi_draw(self->advi, random, self->x);
  const double exact = density_here(self);
  stats[STAT_LOG_RATIO] = exact - approximate;
  return exact;
}

static void append_row(table_view *table, const double *row, size_t columns) {
  for (size_t i = 0; i < columns; i++)
    table->values[i * table->stride + table->rows_done] = row[i];
  table->rows_done++;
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

/* The second quarter of the warm-up shows whether the rest needs more sweeps,
 * and the second half chooses them for good. */
static void measure_effort(chain *self, size_t done) {
  const size_t warmup = self->settings->warmup, dim = self->target->dim;
  if (self->settings->algorithm != AUTO || 4 * done <= warmup) return;
  for (size_t i = 0; i < dim; i++)
    autocorrelation_add(self->seen + i, self->x[i]);
  if (done != warmup / 2 && done != warmup) return;
  const size_t wanted = choose_sweeps(self->target, self->seen, self->sweeps);
  /* Extra moves for the slowest blocks may be all that it takes. */
  self->sweeps =
      done == warmup || !self->blocks ? wanted : larger(1, wanted / 3);
  if (self->blocks) blocks_grant_moves(self->blocks, self->x, self->seen);
  memset(self->seen, 0, dim * sizeof *self->seen);
}

static double *last_row(const table_view *table, size_t column_index) {
  return table->values + column_index * table->stride + table->rows_done - 1;
}

static void iterate(chain *self, size_t first, size_t end) {
  for (size_t i = first; i < end && !stop_requested(); i++) {
    const warmup_phase phase = warmup_phase_at(i, self->settings->warmup);
    double stats[STAT_COUNT];
    for (int s = 0; s < STAT_COUNT; s++) stats[s] = NAN;
    const double log_density = transition(self, phase, stats);
    if (phase.adapting) measure_effort(self, i + 1);
    if ((i - first) % self->thin == 0) {
      append_row(&self->stats, stats, STAT_COUNT);
      if (!phase.adapting) record_draw(self, log_density);
    } else if (stats[STAT_DIVERGENT] > 0) {
      /* Thinning must not hide a divergence. */
      *last_row(&self->stats, STAT_DIVERGENT) = 1;
    }
    atomic_store_explicit(&self->iterations_done, i + 1, memory_order_relaxed);
  }
}

static void warm_up(chain *self) {
  const double began = clock_seconds();
  self->started = find_start(self);
  if (!self->started) return;
  copy_vector(self->start, self->x, self->target->dim);
  if (self->advi) advi_fit(self->advi, &self->random, self->x);
  iterate(self, 0, self->settings->warmup);
  self->warmup_seconds = clock_seconds() - began;
}

/* Keeps every other one of the last `rows` rows, an even number. */
static void halve(table_view *table, size_t rows, size_t columns) {
  for (size_t i = 0; i < columns; i++) {
    double *values = last_row(table, i) + 1 - rows;
    for (size_t row = 0; row < rows / 2; row++) values[row] = values[2 * row];
  }
  table->rows_done -= rows / 2;
}

static void make_room(chain *self) {
  const size_t rows = self->draws.rows_done;
  double *divergent = last_row(&self->stats, STAT_DIVERGENT) + 1 - rows;
  for (size_t row = 0; row < rows; row += 2)
    divergent[row] = fmax(divergent[row], divergent[row + 1]);
  halve(&self->stats, rows, STAT_COUNT);
  halve(&self->draws, rows, self->settings->kept_count + 1);
  self->thin *= 2;
}

void chain_run(chain *self) {
  const size_t warmup = self->settings->warmup;
  size_t length = self->settings->iterations - warmup;
  if (self->started) {
    length = atomic_load(&self->iterations_done) - warmup;
    make_room(self);
  } else {
    warm_up(self);
  }
  const double began = clock_seconds();
  const size_t done = atomic_load(&self->iterations_done);
  if (self->started) iterate(self, done, done + length);
  self->sampling_seconds += clock_seconds() - began;
  team_dismiss(self->team);
}

double chain_effort(const chain *self) {
  if (self->draws.rows_done % 2 == 1) return INFINITY;
  return (double)(self->thin * self->sweeps) /
         (double)most_sweeps(self->target);
}
