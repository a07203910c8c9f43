#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <stdint.h>
#include <string.h>

#include "ffi.h"

enum { CACHE_LINE = 64 };

void *call_alloc(size_t count, size_t size) {
  const size_t slack = 2 * (size_t)CACHE_LINE;
  if (count > (R_XLEN_T_MAX - slack) / size) {
    Rf_error("This job needs more memory than can be addressed.");
  }
  char *block = R_alloc(count * size + slack, 1);
  memset(block, 0, count * size + slack);
  return block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE);
}

/* In bytes, or NA if the system will not say. */
SEXP ffi_physical_memory(void) {
#ifdef _WIN32
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  const double bytes =
      GlobalMemoryStatusEx(&status) ? (double)status.ullTotalPhys : 0;
#else
  const double bytes =
      (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
#endif
  return Rf_ScalarReal(bytes > 1 ? bytes : NA_REAL);
}
