#define PATH avx512
#define PATH_BYTES 64
#include "regression/kernel-table.h"
