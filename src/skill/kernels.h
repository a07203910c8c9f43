#ifndef HMCFIT_SKILL_KERNELS_H
#define HMCFIT_SKILL_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "math/interpolate.h"
#include "math/scalar.h"
#include "runtime/dispatch.h"
#include "skill/rates.h"

/* A cell pits a row against a column. With F the link's distribution function,
 *   z = direction * (row level - column level) * both inverse sigmas.
 * Odds and weights multiply likewise. Columns that are NULL stand for all 1. */

typedef enum {
  CELL_SUCCESS, /* log F(z) */
  CELL_FAILURE, /* log F(-z) */
  CELL_EITHER   /* log(1 + odds F(-z)) */
} cell_kind;

typedef struct {
  cell_kind kind;
  size_t count;
  const float *level, *inverse_sigma, *odds, *weight;
} cell_run;

typedef struct {
  float level, inverse_sigma, odds, direction;
  bool logit;
} cell_row;

/* A sum over cells, and its derivatives by the row's parameters. */
typedef struct {
  double value, by_level, by_log_inverse_sigma, by_log_odds;
} cell_sum;

/* `combine` works on this many columns at a time, at the least. */
enum { COLUMN_BLOCK = 32 };

static inline size_t whole_blocks(size_t count) {
  return round_up(count, COLUMN_BLOCK);
}

/* One user and one problem over `count` draws. */
typedef struct {
  const float *level, *difficulty, *inverse_sigma, *r;
  const float *user_weight, *problem_weight, *stray; /* for record_chances() */
  float exposure;
  size_t count;
  bool logit;
} pair_draws;

/* Inputs may be read, and outputs written, up to one vector past their end. */
typedef struct {
  cell_sum (*sum_cells)(const cell_row *row, const cell_run *runs,
                        size_t count);
  /* Adds to each node the sums over `users` of the terms for either and for
   * failure. `shared` gives the inverse sigma and the link. */
  void (*tabulate_cells)(const cell_row *shared, const cell_run *users,
                         const float *node_level, size_t nodes, double *either,
                         double *failure);
  rate_sum (*sum_rates)(const rate_row *row, const row_cells *cells);
  /* The same for all users, of which only the value and the slopes by the
   * scalars have a meaning. */
  rate_sum (*sum_grid)(const cell_grid *grid);
  /* The sum of a run's rates, without their strays. */
  float (*total_rate)(const rate_row *row, const rate_run *run);
  /* Fills the profile's last three arrays, for a problem's row and its cells'
   * levels. */
  void (*profile_rates)(const rate_row *row, const row_cells *cells,
                        rate_profile *profile);
  /* to = exp(factor from), with the power held within `limit`, or 0 for minus
   * infinity. */
  void (*exponentiate)(float *to, const float *from, float factor, float limit,
                       size_t count);
  float (*largest_size)(const float *x, size_t count);
  /* to = the sum over k of factors[k] times row k of `from`. It works
   * in whole blocks. */
  void (*combine)(float *to, const float *factors, size_t rows,
                  const float *from, size_t stride, size_t count);
  /* to = the `listed` entries of `from`, times any `factors`. */
  void (*gather_cells)(float *to, const float *from, const uint32_t *listed,
                       const float *factors, size_t count);
  /* The same for all of a run at once. The factors are for its weights. */
  void (*gather_packed)(const rate_run *to, const float *packed,
                        const uint32_t *listed, const float *factors);
  void (*multiply)(float *x, const float *by, size_t count);
  /* Adds each member's weight, times their `mix`, to the nearest nodes' `sums`.
   * In both, the interests lie together. */
  void (*spread)(const even_nodes *nodes, const float *level,
                 const float *weight, size_t count, const float *mix,
                 size_t interests, double *sums);
  /* Writes F / (F + r (1 - F)) in each draw, times any user's weight. */
  void (*success_chances)(const pair_draws *pair, float *chances);
  /* Turns those into the chances of a record that is a solve. */
  void (*record_chances)(const pair_draws *pair, float *chances);
  double (*sum_chances)(const float *chances, size_t count);
} skill_kernel_table;

DECLARE_KERNELS(skill_kernel_table, skill_kernels)

/* Entries `first` to `end - 1`, of a column that may be NULL. */
static inline void gather(float *to, const float *from, const uint32_t *listed,
                          size_t first, size_t end) {
  if (from)
    skill_kernels()->gather_cells(to + first, from, listed + first, NULL,
                                  end - first);
}

#endif
