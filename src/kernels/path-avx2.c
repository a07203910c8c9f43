#include "kernels/kernels.h"

#ifdef HAVE_WIDE_PATHS
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,fma")))
#define PATH_NAME "avx2"
#define PATH_TABLE avx2_kernels
#include "kernels/path.h"
#endif
