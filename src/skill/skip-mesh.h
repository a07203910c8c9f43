#ifndef HMCFIT_SKILL_SKIP_MESH_H
#define HMCFIT_SKILL_SKIP_MESH_H

#include "skill/kernels.h"
#include "skill/skip-cells.h"

/* An untouched cell's term is a smooth function of the difficulty, so it can be
 * interpolated from an even mesh of difficulties. A user then meets a few dozen
 * weighted nodes in place of every problem, and a problem reads a table in
 * place of meeting every user. This needs one sigma. */
typedef struct skip_mesh skip_mesh;

/* NULL if the model cannot use one. */
skip_mesh *mesh_new(const skip_cells *data);

/* Prepares rows of `side` given the difficulties and the other side's columns.
 * False if the cells themselves would be cheaper. */
bool mesh_build(skip_mesh *self, int side, double sigma,
                const float *difficulty, const float *level, const float *odds);

enum { MESH_RUNS = 2 };

/* Writes the runs that stand for a user's untouched row; returns how many. */
size_t mesh_user_runs(const skip_mesh *self, size_t user, const cell_row *row,
                      cell_run *runs);

/* Sets `sum` to a problem's untouched row. False if it has left the mesh. */
bool mesh_problem_sum(const skip_mesh *self, size_t problem, float level,
                      cell_sum *sum);

#endif
