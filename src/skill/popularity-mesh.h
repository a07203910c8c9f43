#ifndef HMCFIT_SKILL_POPULARITY_MESH_H
#define HMCFIT_SKILL_POPULARITY_MESH_H

#include "math/interpolate.h"
#include "skill/popularity-columns.h"

/* An untouched cell's log chance is minus its rate. That factors, so the
 * columns' weights are spread on a mesh of levels, and a row meets a few dozen
 * nodes in place of every column. */
typedef struct {
  const rate_columns *columns;
  even_nodes nodes; /* none if the columns themselves are cheaper */
  rate_run run;
  double *spread;         /* a node's interests lie together */
  float *interest_weight; /* an interest's nodes lie together */
} rate_mesh;

rate_mesh rate_mesh_new(const rate_columns *columns);
void lay_mesh(rate_mesh *self);

/* Adds one column's weight, times `sign`. False if it is off the mesh. */
bool respread(const rate_mesh *self, size_t column, float sign);

/* Makes the mesh's run stand for all of one row's open cells, recorded or not.
 */
void weigh_mesh(rate_mesh *self, size_t row);

#endif
