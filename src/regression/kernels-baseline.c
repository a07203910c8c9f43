#define PATH baseline
#define PATH_BYTES 16
#include "regression/kernel-table.h"
