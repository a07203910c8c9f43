#ifndef HMCFIT_MATH_SMALL_MATRIX_H
#define HMCFIT_MATH_SMALL_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

/* Matrices of at most four rows, held by value: at[row][column]. */
enum { SMALL_DIM = 4 };

typedef struct {
  double at[SMALL_DIM][SMALL_DIM];
} small_matrix;

/* Both need a positive definite matrix, and give NaN for any other. */
small_matrix small_cholesky(const small_matrix *a, size_t dim);
small_matrix small_inverse(const small_matrix *a, size_t dim);

/* The positive definite M for which M b M = a. */
small_matrix small_riccati(const small_matrix *a, const small_matrix *b,
                           size_t dim);

/* u' a v */
double small_form(const double *u, const small_matrix *a, const double *v,
                  size_t dim);

#endif
