#ifndef HMCFIT_RUNTIME_POOL_H
#define HMCFIT_RUNTIME_POOL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Numbered tasks, shared out among threads that live for one job. */
typedef struct pool pool;

/* `worker` is below the number of threads, and indexes per-thread scratch. */
typedef void (*pool_task)(void *context, size_t task, size_t worker,
                          const atomic_bool *stop);

/* NULL if no thread could be started. */
pool *pool_start(pool_task run, void *context, size_t tasks, size_t threads);

/* True once every task has ended; false if `seconds` pass first. */
bool pool_wait(pool *self, double seconds);

/* Raises the stop flag and joins the threads. */
void pool_close(pool *self);

#endif
