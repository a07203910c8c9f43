#define PATH avx2
#define PATH_BYTES 32
#include "exam/kernel-table.h"
