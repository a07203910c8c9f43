#ifndef HMCFIT_RUNTIME_HOST_H
#define HMCFIT_RUNTIME_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* What the C code asks of the program that hosts it; ffi/ provides it. Any of
 * the first three may end the call with an error, so only the main thread may
 * use them. */

/* Zeroed memory that lives until the call ends, however it ends, so nothing is
 * ever freed by hand. It starts on a cache line and may be used two vectors
 * past its end. */
void *call_alloc(size_t count, size_t size);

#define NEW(type, count) ((type *)call_alloc((count), sizeof(type)))

/* `worker` is below the number of threads, and indexes per-thread scratch. */
typedef void (*pool_task)(void *context, size_t task, size_t worker);

/* Runs tasks on `threads` threads while the main one calls `tick` (which may be
 * NULL) and watches for Ctrl-C. No thread outlives the call. */
void run_tasks(pool_task run, void (*tick)(void *context), void *context,
               size_t tasks, size_t threads);

/* Ends the call if the user has pressed Ctrl-C. */
void check_interrupt(void);

/* Inside a task: whether its result is no longer wanted. Every long loop asks.
 */
bool stop_requested(void);

#endif
