#ifndef HMCFIT_KERNELS_KERNELS_H
#define HMCFIT_KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

/* MinGW GCC misaligns wide vectors on the stack, so Windows has none. */
#if defined(__x86_64__) && !defined(_WIN32)
#define HAVE_WIDE_PATHS 1
#endif

/* A cell pits a row against a column. With F the link's distribution function,
 *   z = direction * (row level - column level) * both sharpnesses,
 *   o = the product of both odds. */
typedef enum {
  CELL_SUCCESS, /* log F(z) */
  CELL_FAILURE, /* log F(-z) */
  CELL_EITHER,  /* log(1 + o F(-z)) */
  CELL_ATTEMPT  /* -log(1 + o) */
} cell_kind;

typedef struct {
  cell_kind kind;
  size_t count;
  const float *level;
  const float *sharpness; /* NULL for all 1, as are the next two */
  const float *odds;
  const float *weight;
} cell_run;

typedef struct {
  float level, sharpness, odds, direction;
  bool logit;
} cell_row;

/* A sum over cells, and its derivatives by the row's parameters. */
typedef struct {
  double value, by_level, by_log_sharpness, by_log_odds;
} cell_sum;

/* Inputs may be read up to one vector past their end. */
typedef struct {
  const char *name;
  cell_sum (*sum_cells)(const cell_row *row, const cell_run *runs,
                        size_t count);
  /* Adds to each node the sums over `users` of the terms for either and for
   * failure. `shared` gives the sharpness and the link. */
  void (*tabulate_cells)(const cell_row *shared, const cell_run *users,
                         const float *node_level, size_t nodes, double *either,
                         double *failure);
  double (*dot)(const double *a, const double *b, size_t count);
  /* Subtracts the mean, and returns it. */
  double (*centre)(double *x, size_t count);
} kernel_table;

extern const kernel_table baseline_kernels, avx2_kernels, avx512_kernels;

/* The table in use. Only the main thread changes it, between jobs. */
extern const kernel_table *kernels;

/* Takes the widest path that the processor has, up to the one named `limit`. */
void choose_kernels(const char *limit);

#endif
