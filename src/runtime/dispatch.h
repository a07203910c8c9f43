#ifndef HMCFIT_RUNTIME_DISPATCH_H
#define HMCFIT_RUNTIME_DISPATCH_H

/* MinGW GCC misaligns wide vectors on the stack, so Windows has none. */
#if defined(__x86_64__) && !defined(_WIN32)
#define HAVE_WIDE_PATHS 1
#endif

typedef enum { PATH_BASELINE, PATH_AVX2, PATH_AVX512 } vector_path;

/* Only the main thread changes it, between jobs. */
extern vector_path active_path;

/* Takes the widest path that the processor has, up to the one named `limit`,
 * and returns its name. */
const char *choose_path(const char *limit);

/* A folder writes its kernels once, and its kernels-*.c files compile them into
 * a table for each path. This declares those, and `name()` to pick one. */
#define DECLARE_KERNELS(type, name)                                            \
  extern const type name##_baseline, name##_avx2, name##_avx512;               \
  static inline const type *name(void) {                                       \
    if (active_path == PATH_AVX512) return &name##_avx512;                     \
    return active_path == PATH_AVX2 ? &name##_avx2 : &name##_baseline;         \
  }

#endif
