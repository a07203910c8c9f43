#define PATH baseline
#define PATH_BYTES 16
#include "exam/kernel-table.h"
