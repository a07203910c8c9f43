/* Each kernel's floating-point operations a nanosecond, beside a loop of bare
 * multiply-adds. kernels.R builds and runs it. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "math/matrix.h"
#include "math/scalar.h"
#include "mixture/kernels.h"
#include "runtime/clock.h"
#include "skill/kernels.h"

/* Sizes are those that the models meet: all of it stays in the caches. */
enum { CELLS = 1024, NODES = 64, SIDE = 104, DEPTH = 48, FEATURES = 16 };
enum { COMPONENTS = 8, CHAINS = 12, ROUNDS = 15 };

static float levels[CELLS + 16], ones[CELLS + 16];
static double either[NODES], failure[NODES], peaks[CELLS], totals[CELLS];
static matrix tall, square_a, square_b, sum, features, coefficients, shares;
static const cell_row row = {0.1F, 12, 1, 1, false};
static volatile double sink;

void *call_alloc(size_t count, size_t size);

void *call_alloc(size_t count, size_t size) {
  const size_t bytes = (count * size / 64 + 2) * 64;
  return memset(aligned_alloc(64, bytes), 0, bytes);
}

static matrix filled(size_t rows, size_t columns) {
  const matrix self = matrix_new(rows, columns);
  for (size_t j = 0; j < columns; j++) {
    for (size_t i = 0; i < rows; i++)
      column(&self, j)[i] = i == j ? 1 : 1e-3 / (double)(1 + i + j);
  }
  return self;
}

/* Each of these runs once, and returns its operations. Those of a cell are
 * counted from the source, with a multiply-add as two and bit work as none. */

static double bare(void) {
  typedef double widest __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
  const double factor = sink * 0 + 0.5;
  widest x[CHAINS];
  for (int i = 0; i < CHAINS; i++) x[i] = (widest){0} + factor * i;
  for (int step = 0; step < CELLS; step++) {
#pragma GCC unroll 12
    for (int i = 0; i < CHAINS; i++) x[i] = x[i] * factor + factor;
  }
  for (int i = 1; i < CHAINS; i++) x[0] += x[i];
  for (size_t i = 0; i < sizeof(widest) / sizeof(double); i++) sink = x[0][i];
  return 2.0 * CELLS * CHAINS * sizeof(widest) / sizeof(double);
}

static double plain_cells(void) {
  const cell_run run = {.kind = CELL_EITHER, .count = CELLS, .level = levels};
  sink = skill_kernels()->sum_cells(&row, &run, 1).value;
  return 54.0 * CELLS;
}

static double mesh_nodes(void) {
  const cell_run run = {CELL_EITHER, NODES, levels, NULL, NULL, ones};
  sink = skill_kernels()->sum_cells(&row, &run, 1).value;
  return 74.0 * NODES;
}

static double mesh_table(void) {
  const cell_run users = {.count = CELLS, .level = levels, .odds = ones};
  skill_kernels()->tabulate_cells(&row, &users, levels, NODES, either, failure);
  return 46.0 * CELLS * NODES;
}

static double product(void) {
  kernels()->add_product(&sum, &square_a, &square_b);
  return 2.0 * SIDE * SIDE * SIDE;
}

static double outer_product(void) {
  kernels()->add_outer_product(&sum, &tall, &tall);
  return 1.0 * SIDE * SIDE * DEPTH;
}

static double cholesky(void) {
  memcpy(sum.values, square_a.values, sizeof(double) * SIDE * SIDE);
  sink = kernels()->cholesky(&sum);
  return 1.0 * SIDE * SIDE * SIDE / 3;
}

static double dot(void) {
  sink = kernels()->dot(tall.values, square_a.values, SIDE);
  return 2.0 * SIDE;
}

static double add_scaled(void) {
  kernels()->add_scaled(sum.values, 0.5, tall.values, SIDE);
  return 2.0 * SIDE;
}

static double softmax(void) {
  mixture_kernels()->softmax_rows(features.values, &coefficients, &shares,
                                  peaks, totals);
  return (2.0 * FEATURES + 33) * shares.rows * COMPONENTS;
}

/* The best of several rounds, since the machine may be busy. */
static double rate_of(double (*run)(void)) {
  double best = 0;
  for (int round = 0; round < ROUNDS; round++) {
    const double began = clock_seconds();
    double operations = 0;
    while (operations < 1e8) operations += run();
    best = fmax(best, operations / (clock_seconds() - began) / 1e9);
  }
  return best;
}

int main(void) {
  const struct {
    const char *name;
    double (*run)(void);
    double lanes; /* single precision has twice as many */
  } cases[] = {{"cells", plain_cells, 2},
               {"mesh_nodes", mesh_nodes, 2},
               {"mesh_table", mesh_table, 2},
               {"product", product, 1},
               {"outer_product", outer_product, 1},
               {"cholesky", cholesky, 1},
               {"dot", dot, 1},
               {"add_scaled", add_scaled, 1},
               {"softmax", softmax, 1}};
  for (int i = 0; i < CELLS; i++) {
    levels[i] = (float)(i % NODES) / NODES - 0.5F;
    ones[i] = 1;
  }
  tall = filled(SIDE, DEPTH);
  square_a = filled(SIDE, SIDE);
  square_b = filled(SIDE, SIDE);
  sum = filled(SIDE, SIDE);
  features = filled(CELLS / 4, FEATURES);
  coefficients = filled(FEATURES, COMPONENTS);
  shares = filled(CELLS / 4 + TILE, COMPONENTS);
  shares.rows -= TILE;
  const double peak = rate_of(bare);
  const char *paths[] = {"avx512", "avx2", "baseline"};
  printf("kernel path rate peak\n");
  for (size_t p = 0; p < sizeof paths / sizeof *paths; p++) {
    if (strcmp(choose_path(paths[p]), paths[p]) != 0) continue;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
      printf("%s %s %f %f\n", cases[i].name, paths[p], rate_of(cases[i].run),
             peak * cases[i].lanes);
    }
  }
  return 0;
}
