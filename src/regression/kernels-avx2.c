#define PATH avx2
#define PATH_BYTES 32
#include "regression/kernel-table.h"
