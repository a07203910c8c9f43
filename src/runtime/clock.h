#ifndef HMCFIT_RUNTIME_CLOCK_H
#define HMCFIT_RUNTIME_CLOCK_H

#include <stddef.h>
#include <sys/time.h>

static inline double clock_seconds(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

#endif
