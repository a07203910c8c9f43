#define PATH baseline
#define PATH_BYTES 16
#include "skill/kernel-table.h"
