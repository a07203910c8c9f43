#include "runtime/team.h"

#include <sched.h>
#include <stdatomic.h>

#include "runtime/host.h"

/* Tickets count up through all jobs, so a slow helper cannot take a task of one
 * job for a task of the next. */
struct team {
  team_task run;
  void *context;
  size_t first_ticket;
  atomic_size_t issued, taken, done;
  atomic_bool dismissed;
};

team *team_new(void) {
  team *self = NEW(team, 1);
  atomic_init(&self->issued, 0);
  atomic_init(&self->taken, 0);
  atomic_init(&self->done, 0);
  atomic_init(&self->dismissed, false);
  return self;
}

static bool take_task(team *self, size_t member) {
  size_t ticket = atomic_load(&self->taken);
  if (ticket >= atomic_load(&self->issued)) return false;
  if (atomic_compare_exchange_weak(&self->taken, &ticket, ticket + 1)) {
    self->run(self->context, ticket - self->first_ticket, member);
    atomic_fetch_add(&self->done, 1);
  }
  return true;
}

void team_run(team *self, team_task run, void *context, size_t tasks) {
  self->run = run;
  self->context = context;
  self->first_ticket = atomic_load(&self->issued);
  const size_t end = self->first_ticket + tasks;
  atomic_store(&self->issued, end);
  while (atomic_load(&self->done) < end) {
    if (!take_task(self, 0)) sched_yield();
  }
}

void team_dismiss(team *self) {
  atomic_store(&self->dismissed, true);
}

void team_recall(team *self) {
  atomic_store(&self->dismissed, false);
}

void team_help(team *self, size_t member) {
  while (!atomic_load(&self->dismissed) && !stop_requested()) {
    if (!take_task(self, member)) sched_yield();
  }
}
