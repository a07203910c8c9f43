#include "kernels/kernels.h"

#include <string.h>

const kernel_table *kernels = &baseline_kernels;

void choose_kernels(const char *limit) {
  kernels = &baseline_kernels;
  if (strcmp(limit, kernels->name) == 0) return;
#ifdef HAVE_WIDE_PATHS
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return;
  kernels = &avx2_kernels;
  if (strcmp(limit, kernels->name) == 0) return;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    kernels = &avx512_kernels;
  }
#endif
}
