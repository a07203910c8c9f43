#ifndef HMCFIT_RUNTIME_MEMORY_H
#define HMCFIT_RUNTIME_MEMORY_H

#include <stddef.h>

/* Zeroed memory that lives until the call from R ends, however it ends, so
 * nothing is ever freed by hand. It starts on a cache line and may be used one
 * vector past its end. Failure is an R error: call it from the main thread. */
void *call_alloc(size_t count, size_t size);

#define NEW(type, count) ((type *)call_alloc((count), sizeof(type)))

#endif
