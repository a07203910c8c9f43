#define PATH avx512
#define PATH_BYTES 64
#include "skill/kernel-table.h"
