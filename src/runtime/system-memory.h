#ifndef HMCFIT_RUNTIME_SYSTEM_MEMORY_H
#define HMCFIT_RUNTIME_SYSTEM_MEMORY_H

#include <stddef.h>

/* The bytes that this process may use: the machine's, or the limit of its
 * control group if that is less. Infinite if the system will not say. `root` is
 * the folder that holds proc and sys, and is empty outside tests. */
double usable_memory(const char *root);

/* Faulting in a large block a small page at a time costs more than filling it.
 */
void prefer_huge_pages(void *block, size_t bytes);

#endif
