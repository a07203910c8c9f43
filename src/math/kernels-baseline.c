#define PATH baseline
#define PATH_BYTES 16
#include "math/kernel-table.h"
