#include "sampler/blocks.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"
#include "sampler/block-move.h"

/* Each chunk of blocks has its own random stream, so it does not matter which
 * thread takes it. */
enum { CHUNK = 64 };

/* A block that mixes slowly late in the warm-up, or is far from normal, gets
 * extra moves. Together they may add this share to the group's. */
static const double USUAL_TIME = 1.4, USUAL_NONNORMALITY = 1.12;
static const double MOST_EXTRA_MOVES = 16, EXTRA_BUDGET = 0.2;

typedef struct {
  block_sampler *owner;
  void *work;
  double *gradient;
  size_t begun; /* the sweep of a group for which its work is ready */
} block_worker;

typedef struct {
  double accept, moves, divergences;
} sweep_tally;

struct block_sampler {
  const model *target;
  team *team;
  block_worker **workers;
  block_tuning **tuning; /* by group, then block */
  double *frozen;
  sweep_tally *tallies; /* by chunk */
  block_point *parts;
  /* The sweep under way. */
  block_mover mover;
  size_t group, sweep;
  uint64_t seed;
  const block_point *summed;
  double log_density;
};

static size_t chunks_of(const block_group *group) {
  return (group->count + CHUNK - 1) / CHUNK;
}

block_sampler *blocks_new(const model *target, void *work,
                          const sampler_settings *settings, team *helpers,
                          size_t members) {
  const size_t dim = target->dim;
  block_sampler *self = NEW(block_sampler, 1);
  *self = (block_sampler){.target = target,
                          .team = helpers,
                          .workers = NEW(block_worker *, members),
                          .tuning = NEW(block_tuning *, target->group_count),
                          .frozen = members > 1 ? NEW(double, dim) : NULL,
                          .mover = {.adapt_delta = settings->adapt_delta}};
  for (size_t m = 0; m < members; m++) {
    self->workers[m] = NEW(block_worker, 1);
    *self->workers[m] = (block_worker){
        self, m ? target->new_work(target->data) : work, NEW(double, dim), 0};
  }
  size_t most = 0;
  for (size_t g = 0; g < target->group_count; g++) {
    const block_group *group = &target->groups[g];
    most = larger(most, larger(chunks_of(group), group->parts));
    self->tuning[g] = NEW(block_tuning, group->count);
    block_moments *room = NEW(block_moments, group->count);
    for (size_t b = 0; b < group->count; b++) {
      self->tuning[g][b] = first_tuning(room + b);
    }
  }
  self->tallies = NEW(sweep_tally, most);
  self->parts = NEW(block_point, most);
  return self;
}

/* A helper may begin after others have moved their blocks, so it reads a copy.
 */
static block_worker *ready_worker(const block_sampler *self, size_t member) {
  const block_group *group = &self->target->groups[self->group];
  block_worker *worker = self->workers[member];
  if (group->begin && worker->begun != self->sweep) {
    group->begin(worker->work, self->frozen ? self->frozen : self->mover.x);
  }
  worker->begun = self->sweep;
  return worker;
}

static void clear_gradient(const block_worker *worker,
                           const block_point *point) {
  for (size_t i = 0; i < point->dim; i++)
    worker->gradient[point->coordinates[i]] = 0;
}

static void read_gradient(const block_worker *worker, block_point *point) {
  for (size_t i = 0; i < point->dim; i++)
    point->gradient[i] = worker->gradient[point->coordinates[i]];
}

static void evaluate_part(void *context, size_t part, size_t member) {
  const block_sampler *self = context;
  const block_worker *worker = ready_worker(self, member);
  block_point *result = &self->parts[part];
  *result = *self->summed;
  clear_gradient(worker, result);
  result->log_density = self->target->groups[self->group].part(
      worker->work, part, self->mover.x, worker->gradient);
  read_gradient(worker, result);
}

static void evaluate(const block_mover *mover, block_point *point) {
  const block_worker *worker = mover->context;
  block_sampler *self = worker->owner;
  const block_group *group = &self->target->groups[self->group];
  place_point(point, mover->x);
  clear_gradient(worker, point);
  point->log_density = group->density(worker->work, mover->x, worker->gradient);
  read_gradient(worker, point);
  if (group->parts == 0) return;
  self->summed = point;
  team_run(self->team, evaluate_part, self, group->parts);
  for (const block_point *part = self->parts; part < self->parts + group->parts;
       part++) {
    point->log_density += part->log_density;
    for (size_t i = 0; i < point->dim; i++)
      point->gradient[i] += part->gradient[i];
  }
}

static void sweep_chunk(void *context, size_t chunk, size_t member) {
  block_sampler *self = context;
  const block_group *group = &self->target->groups[self->group];
  block_worker *worker = ready_worker(self, member);
  rng random = rng_new(self->seed, chunk);
  block_mover mover = self->mover;
  mover.evaluate = evaluate;
  mover.propose = group->propose;
  mover.context = worker;
  mover.work = worker->work;
  mover.random = &random;
  const size_t end = smaller((chunk + 1) * CHUNK, group->count);
  sweep_tally tally = {0};
  for (size_t b = chunk * CHUNK; b < end && !stop_requested(); b++) {
    block_point point;
    point.dim = group->select(worker->work, b, point.coordinates);
    if (point.dim == 0) continue;
    block_tuning *tuning = &self->tuning[self->group][b];
    const unsigned before = tuning->divergences;
    tally.accept += move_block(&mover, tuning, &point);
    tally.moves++;
    tally.divergences += tuning->divergences - before;
    if (b + 1 == group->count && group->is_joint)
      self->log_density = point.log_density;
  }
  self->tallies[chunk] = tally;
}

static double wanted_moves(const block_sampler *self, const block_group *group,
                           size_t block, const autocorrelation *seen) {
  size_t coordinates[MAX_BLOCK_DIM];
  const size_t dim = group->select(self->workers[0]->work, block, coordinates);
  double slowest = 0;
  for (size_t i = 0; i < dim; i++)
    slowest = fmax(slowest, autocorrelation_time(seen + coordinates[i]));
  const block_tuning *tuning = &self->tuning[self->group][block];
  return clamp(fmax(3 * (slowest - USUAL_TIME) + 0.75 * tuning->extra_moves,
                    12 * (tuning->nonnormality - USUAL_NONNORMALITY)),
               0, MOST_EXTRA_MOVES);
}

/* If most blocks are slow they are slow together, and more moves would not
 * help. */
void blocks_grant_moves(block_sampler *self, const autocorrelation *seen) {
  for (self->group = 0; self->group < self->target->group_count;
       self->group++) {
    const block_group *group = &self->target->groups[self->group];
    if (group->is_joint) continue;
    self->sweep++;
    ready_worker(self, 0);
    double wanted = 0;
    for (size_t b = 0; b < group->count; b++)
      wanted += wanted_moves(self, group, b, seen);
    const double share = fmin(1, EXTRA_BUDGET * (double)group->count / wanted);
    for (size_t b = 0; b < group->count; b++) {
      self->tuning[self->group][b].extra_moves =
          (int)(share * wanted_moves(self, group, b, seen) + 0.5);
    }
  }
}

double blocks_worst_divergence(const block_sampler *self) {
  double worst = 0;
  for (size_t g = 0; g < self->target->group_count; g++) {
    for (size_t b = 0; b < self->target->groups[g].count; b++) {
      const block_tuning *tuning = &self->tuning[g][b];
      worst = fmax(worst, tuning->divergences / fmax(tuning->sampled, 1));
    }
  }
  return worst;
}

double blocks_transition(block_sampler *self, rng *random, warmup_phase phase,
                         double *x, double *stats) {
  sweep_tally total = {0};
  self->mover.x = x;
  self->mover.phase = phase;
  self->log_density = NAN;
  for (self->group = 0; self->group < self->target->group_count;
       self->group++) {
    const block_group *group = &self->target->groups[self->group];
    self->sweep++;
    if (group->before) group->before(self->workers[0]->work, random, x);
    self->seed = rng_bits(random);
    if (self->frozen) copy_vector(self->frozen, x, self->target->dim);
    if (chunks_of(group) > 1) {
      team_run(self->team, sweep_chunk, self, chunks_of(group));
    } else {
      sweep_chunk(self, 0, 0);
    }
    for (size_t chunk = 0; chunk < chunks_of(group); chunk++) {
      total.accept += self->tallies[chunk].accept;
      total.moves += self->tallies[chunk].moves;
      total.divergences += self->tallies[chunk].divergences;
    }
  }
  stats[STAT_ACCEPT] = total.accept / total.moves;
  stats[STAT_DIVERGENT] = fmax(stats[STAT_DIVERGENT], total.divergences > 0);
  return self->log_density;
}
