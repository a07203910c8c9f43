#define PATH avx512
#define PATH_BYTES 64
#include "mixture/kernel-table.h"
