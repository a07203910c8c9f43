#ifndef HMCFIT_SKILL_KERNEL_TABLE_H
#define HMCFIT_SKILL_KERNEL_TABLE_H

#include "skill/kernel-cells.h"
#include "skill/kernel-chances.h"
#include "skill/kernel-grid.h"
#include "skill/kernel-rates.h"

const skill_kernel_table ON_THIS_PATH(skill_kernels) = {
    .sum_cells = sum_cells,
    .tabulate_cells = tabulate_cells,
    .sum_rates = sum_rates,
    .sum_outcomes = sum_outcomes,
    .sum_grid = sum_grid,
    .combine = combine,
    .gather_cells = gather_cells,
    .multiply = multiply,
    .spread = spread,
    .success_chances = success_chances,
    .record_chances = record_chances,
    .sum_chances = sum_chances,
};

#endif
