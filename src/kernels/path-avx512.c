#include "kernels/kernels.h"

#ifdef HAVE_WIDE_PATHS
#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,avx512dq,avx2,fma")))
#define PATH_NAME "avx512"
#define PATH_TABLE avx512_kernels
#include "kernels/path.h"
#endif
