#ifndef HMCFIT_RUNTIME_POOL_H
#define HMCFIT_RUNTIME_POOL_H

#include "runtime/host.h"

/* Numbered tasks, shared out among threads that live for one job. */
typedef struct pool pool;

/* NULL if no thread could be started. */
pool *pool_start(pool_task run, void *context, size_t tasks, size_t threads);

/* True once every task has ended; false if `seconds` pass first. */
bool pool_wait(pool *self, double seconds);

/* Raises the stop flag and joins the threads. */
void pool_close(pool *self);

#endif
