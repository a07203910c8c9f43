/* Every kernel, compiled once by each path-*.c for its own vector width. */
#include "kernels/cells.h"
#include "kernels/dense.h"
#include "kernels/logs.h"
#include "kernels/softmax.h"
#include "kernels/tiles.h"

const kernel_table PATH_TABLE = {
    .name = PATH_NAME,
    .sum_cells = sum_cells,
    .tabulate_cells = tabulate_cells,
    .solve_chances = solve_chances,
    .dot = dot,
    .centre = centre,
    .add_scaled = add_scaled,
    .multiply = multiply,
    .take_logs = take_logs,
    .add_product = add_product,
    .add_outer_product = add_outer_product,
    .add_rank_one = add_rank_one,
    .cholesky = cholesky,
    .add_combination = add_combination,
    .softmax_rows = softmax_rows,
};
