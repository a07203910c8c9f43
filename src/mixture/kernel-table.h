#ifndef HMCFIT_MIXTURE_KERNEL_TABLE_H
#define HMCFIT_MIXTURE_KERNEL_TABLE_H

#include "mixture/kernel-softmax.h"

const mixture_kernel_table ON_THIS_PATH(mixture_kernels) = {
    .softmax_rows = softmax_rows};

#endif
