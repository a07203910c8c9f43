#define _DEFAULT_SOURCE /* NOLINT: asks for madvise() */

#include "runtime/system-memory.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HUGE_PAGE = 1 << 21, LONGEST_PATH = 1024 };

static double physical_memory(void) {
#ifdef _WIN32
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  const double bytes =
      GlobalMemoryStatusEx(&status) ? (double)status.ullTotalPhys : 0;
#else
  const double bytes =
      (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
#endif
  return bytes > 1 ? bytes : INFINITY;
}

static FILE *open_under(const char *root, const char *mount, const char *group,
                        const char *name) {
  char path[LONGEST_PATH];
  const int length =
      snprintf(path, sizeof path, "%s/%s%s/%s", root, mount, group, name);
  return length > 0 && length < LONGEST_PATH ? fopen(path, "r") : NULL;
}

/* A group is held to the limits of all the groups above it. */
static double least_limit(const char *root, const char *mount, char *group,
                          const char *name) {
  double least = INFINITY;
  for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
    *end = '\0';
    FILE *file = open_under(root, mount, group, name);
    if (!file) continue;
    char text[32];
    const double limit =
        fgets(text, sizeof text, file) ? strtod(text, NULL) : 0;
    if (limit > 0) least = fmin(least, limit);
    (void)fclose(file);
  }
  return least;
}

double usable_memory(const char *root) {
  double bytes = physical_memory();
  FILE *groups = open_under(root, "proc", "/self", "cgroup");
  if (!groups) return bytes;
  char line[LONGEST_PATH];
  while (fgets(line, sizeof line, groups)) {
    line[strcspn(line, "\n")] = '\0';
    char *group = strchr(line, '/');
    if (group && strncmp(line, "0::", 3) == 0) {
      bytes =
          fmin(bytes, least_limit(root, "sys/fs/cgroup", group, "memory.max"));
    } else if (group && strstr(line, ":memory:")) {
      bytes = fmin(bytes, least_limit(root, "sys/fs/cgroup/memory", group,
                                      "memory.limit_in_bytes"));
    }
  }
  (void)fclose(groups);
  return bytes;
}

void prefer_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < 2 * (size_t)HUGE_PAGE) return;
  const size_t skip = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
  madvise((char *)block + skip, (bytes - skip) / HUGE_PAGE * HUGE_PAGE,
          MADV_HUGEPAGE);
#else
  (void)block;
  (void)bytes;
#endif
}
