#ifndef HMCFIT_MODELS_SKILL_MESH_H
#define HMCFIT_MODELS_SKILL_MESH_H

#include "kernels/kernels.h"
#include "models/skill-judge.h"

/* An untouched cell's term is a smooth function of the difficulty, so it can be
 * interpolated from an even mesh of difficulties. A user then meets a few dozen
 * weighted nodes in place of every problem, and a problem reads a table in
 * place of meeting every user. This needs one sigma and no popularity. */
typedef struct skill_mesh skill_mesh;

/* NULL if the model cannot use one. */
skill_mesh *mesh_new(const judge *data);

/* Prepares rows of `side` at `x`, given the other side's columns. False if
 * the cells themselves would be cheaper. */
bool mesh_build(skill_mesh *self, int side, const double *x, const float *level,
                const float *odds);

enum { MESH_RUNS = 2 };

/* Writes the runs that stand for a user's untouched row; returns how many. */
size_t mesh_user_runs(const skill_mesh *self, size_t user, const cell_row *row,
                      cell_run *runs);

/* Sets `sum` to a problem's untouched row. False if it has left the mesh. */
bool mesh_problem_sum(const skill_mesh *self, size_t problem, float level,
                      cell_sum *sum);

#endif
