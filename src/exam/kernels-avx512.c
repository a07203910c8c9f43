#define PATH avx512
#define PATH_BYTES 64
#include "exam/kernel-table.h"
