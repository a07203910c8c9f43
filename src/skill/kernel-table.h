#ifndef HMCFIT_SKILL_KERNEL_TABLE_H
#define HMCFIT_SKILL_KERNEL_TABLE_H

#include "skill/kernel-cells.h"
#include "skill/kernel-chances.h"
#include "skill/kernel-columns.h"
#include "skill/kernel-grid.h"
#include "skill/kernel-profile.h"
#include "skill/kernel-rows.h"

const skill_kernel_table ON_THIS_PATH(skill_kernels) = {
    .sum_cells = sum_cells,
    .tabulate_cells = tabulate_cells,
    .sum_rates = sum_rates,
    .sum_grid = sum_grid,
    .total_rate = total_rate,
    .profile_rates = profile_rates,
    .exponentiate = exponentiate,
    .largest_size = largest_size,
    .combine = combine,
    .gather_cells = gather_cells,
    .gather_packed = gather_packed,
    .multiply = multiply,
    .spread = spread,
    .success_chances = success_chances,
    .record_chances = record_chances,
    .sum_chances = sum_chances,
};

#endif
