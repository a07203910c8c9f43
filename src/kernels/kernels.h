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

/* One user and one problem over `count` draws. Odds of trying may be NULL:
 * without the user's, the problem is surely tried. */
typedef struct {
  const float *skill, *difficulty, *sharpness, *user_odds, *problem_odds;
  size_t count;
  bool logit;
} pair_draws;

enum { TILE = 8, ROW_GROUP = 16 };

/* Column-major; see math/matrix.h. */
typedef struct {
  double *values;
  size_t rows, columns, stride;
} matrix;

static inline double *column(const matrix *self, size_t index) {
  return self->values + index * self->stride;
}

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
  /* Writes the chance of a solve in each draw, and returns their sum. */
  double (*solve_chances)(const pair_draws *pair, float *chances);
  double (*dot)(const double *a, const double *b, size_t count);
  /* Subtracts the mean, and returns it. */
  double (*centre)(double *x, size_t count);
  /* y += factor x */
  void (*add_scaled)(double *y, double factor, const double *x, size_t count);
  /* to = factor a b, for whole tiles; b may be NULL. */
  void (*multiply)(double *to, double factor, const double *a, const double *b,
                   size_t count);
  /* x = log(max(x, floor)), for whole tiles; `floor` is a normal number. */
  void (*take_logs)(double *x, size_t count, double floor);
  /* sum += a b */
  void (*add_product)(const matrix *sum, const matrix *a, const matrix *b);
  /* sum += a b'. If a is b, only the lower triangle is sure to be done. */
  void (*add_outer_product)(const matrix *sum, const matrix *a,
                            const matrix *b);
  /* a += factor x x', in columns `first` onwards. */
  void (*add_rank_one)(const matrix *a, size_t first, const double *x,
                       double factor);
  /* In place, in the lower triangle. False unless `a` is positive definite. */
  bool (*cholesky)(const matrix *a);
  /* y += a x */
  void (*add_combination)(double *y, const matrix *a, const double *x);
  /* The softmax of each row's products with the columns of `coefficients`, with
   * the largest product and the sum of the exponentials less that. `features`
   * has ROW_GROUP rows at a time, feature after feature. `shares` needs room
   * for whole groups and an even number of columns. */
  void (*softmax_rows)(const double *features, const matrix *coefficients,
                       const matrix *shares, double *peak, double *total);
} kernel_table;

extern const kernel_table baseline_kernels, avx2_kernels, avx512_kernels;

/* The table in use. Only the main thread changes it, between jobs. */
extern const kernel_table *kernels;

/* Takes the widest path that the processor has, up to the one named `limit`. */
void choose_kernels(const char *limit);

#endif
