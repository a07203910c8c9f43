#ifndef HMCFIT_MIXTURE_KERNEL_TABLE_H
#define HMCFIT_MIXTURE_KERNEL_TABLE_H

#include "mixture/kernel-counts.h"
#include "mixture/kernel-softmax.h"

const mixture_kernel_table ON_THIS_PATH(mixture_kernels) = {
    score_tables, rough_seating, rising_terms, score_lists, softmax_rows};

#endif
