/* Every kernel, compiled once by each path-*.c for its own vector width. */
#include "kernels/cells.h"
#include "kernels/dense.h"

const kernel_table PATH_TABLE = {
    .name = PATH_NAME,
    .sum_cells = sum_cells,
    .tabulate_cells = tabulate_cells,
    .dot = dot,
    .centre = centre,
};
