#include "runtime/pool.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "runtime/clock.h"
#include "runtime/host.h"

typedef struct {
  pool *owner;
  size_t number;
  pthread_t thread;
} pool_worker;

struct pool {
  pool_task run;
  void *context;
  size_t tasks;
  pool_worker *workers;
  size_t started;
  atomic_size_t next_task;
  atomic_bool stop;
  pthread_mutex_t lock;
  pthread_cond_t worker_left;
  size_t left;
};

static _Thread_local const atomic_bool *own_stop;

bool stop_requested(void) {
  return own_stop && atomic_load_explicit(own_stop, memory_order_relaxed);
}

static void *work(void *argument) {
  const pool_worker *worker = argument;
  pool *self = worker->owner;
  own_stop = &self->stop;
  while (!stop_requested()) {
    const size_t task = atomic_fetch_add(&self->next_task, 1);
    if (task >= self->tasks) break;
    self->run(self->context, task, worker->number);
  }
  pthread_mutex_lock(&self->lock);
  self->left++;
  pthread_cond_signal(&self->worker_left);
  pthread_mutex_unlock(&self->lock);
  return NULL;
}

/* Threads inherit the signal mask, and R's handlers must stay on its thread. */
static bool start_deaf(pool_worker *worker) {
#ifndef _WIN32
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
#endif
  const int failure = pthread_create(&worker->thread, NULL, work, worker);
#ifndef _WIN32
  pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
  return failure == 0;
}

pool *pool_start(pool_task run, void *context, size_t tasks, size_t threads) {
  pool *self = NEW(pool, 1);
  self->run = run;
  self->context = context;
  self->tasks = tasks;
  self->workers = NEW(pool_worker, threads);
  atomic_init(&self->next_task, 0);
  atomic_init(&self->stop, false);
  pthread_mutex_init(&self->lock, NULL);
  pthread_cond_init(&self->worker_left, NULL);
  for (; self->started < threads; self->started++) {
    pool_worker *worker = &self->workers[self->started];
    worker->owner = self;
    worker->number = self->started;
    if (!start_deaf(worker)) break;
  }
  if (self->started > 0) return self;
  pool_close(self);
  return NULL;
}

bool pool_wait(pool *self, double seconds) {
  const double end = clock_seconds() + seconds;
  const struct timespec deadline = {.tv_sec = (time_t)end,
                                    .tv_nsec = (long)(1e9 * fmod(end, 1))};
  pthread_mutex_lock(&self->lock);
  int timed_out = 0;
  while (self->left < self->started && !timed_out) {
    timed_out =
        pthread_cond_timedwait(&self->worker_left, &self->lock, &deadline);
  }
  const bool done = self->left == self->started;
  pthread_mutex_unlock(&self->lock);
  return done;
}

void pool_close(pool *self) {
  atomic_store(&self->stop, true);
  for (size_t i = 0; i < self->started; i++) {
    pthread_join(self->workers[i].thread, NULL);
  }
  pthread_cond_destroy(&self->worker_left);
  pthread_mutex_destroy(&self->lock);
}
