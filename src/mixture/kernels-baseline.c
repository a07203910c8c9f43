#define PATH baseline
#define PATH_BYTES 16
#include "mixture/kernel-table.h"
