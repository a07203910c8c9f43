#include "runtime/dispatch.h"

#include <string.h>

vector_path active_path = PATH_BASELINE;

static vector_path widest_path(void) {
#ifdef HAVE_WIDE_PATHS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return __builtin_cpu_supports("avx512f") &&
                   __builtin_cpu_supports("avx512dq")
               ? PATH_AVX512
               : PATH_AVX2;
  }
#endif
  return PATH_BASELINE;
}

const char *choose_path(const char *limit) {
  static const char *const names[] = {[PATH_BASELINE] = "baseline",
                                      [PATH_AVX2] = "avx2",
                                      [PATH_AVX512] = "avx512"};
  active_path = PATH_BASELINE;
  while (active_path < widest_path() && strcmp(limit, names[active_path]) != 0)
    active_path++;
  return names[active_path];
}
