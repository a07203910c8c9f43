#define VECTOR_BYTES 16
#define TARGET
#define PATH_NAME "baseline"
#define PATH_TABLE baseline_kernels
#include "kernels/path.h"
