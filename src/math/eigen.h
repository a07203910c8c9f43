#ifndef HMCFIT_MATH_EIGEN_H
#define HMCFIT_MATH_EIGEN_H

#include "math/kernels.h"

/* Jacobi's method. It leaves the eigenvalues of the symmetric `a` on its
 * diagonal, in no order, and the eigenvectors in the columns of `vectors`. */
void symmetric_eigen(const matrix *a, const matrix *vectors);

#endif
