#include "posterior/grid.h"

#include "math/scalar.h"
#include "math/vector.h"

/* The first coordinate's nodes run outwards from the mode until the density has
 * fallen by REACH. At each, the others are summed on a Gauss-Hermite grid that
 * follows their own mode. */
enum { SIDE_NODES = 60, NODES = 2 * SIDE_NODES + 1, REACH = 9, FINE = 4 };

typedef struct {
  double at[MAX_BLOCK_DIM], slope[MAX_BLOCK_DIM], value;
} grid_point;

static void evaluate(const block_integrand *block, grid_point *point) {
  for (size_t i = 0; i < block->dim; i++) {
    block->x[block->coordinates[i]] = point->at[i];
    block->gradient[block->coordinates[i]] = 0;
  }
  point->value = block->density(block->work, block->x, block->gradient);
  if (isnan(point->value)) point->value = -INFINITY;
  for (size_t i = 0; i < block->dim; i++)
    point->slope[i] = block->gradient[block->coordinates[i]];
}

/* Of the coordinates from `first` on, by differences of the gradient. Where the
 * density is not concave, a ridge is added until it is. */
static small_matrix local_covariance(const block_integrand *block,
                                     const grid_point *point, size_t first) {
  const size_t dim = block->dim - first;
  const double nudge = 2e-3;
  small_matrix precision = {{{0}}};
  for (size_t i = 0; i < dim; i++) {
    grid_point near = *point;
    near.at[first + i] += nudge;
    evaluate(block, &near);
    for (size_t j = 0; j < dim; j++) {
      const double half =
          (point->slope[first + j] - near.slope[first + j]) / nudge / 2;
      precision.at[i][j] += half;
      precision.at[j][i] += half;
    }
  }
  small_matrix covariance = small_inverse(&precision, dim);
  for (int tries = 0; tries < 20 && isnan(covariance.at[0][0]); tries++) {
    for (size_t i = 0; i < dim; i++) precision.at[i][i] += ldexp(1, tries);
    covariance = small_inverse(&precision, dim);
  }
  return covariance;
}

/* Newton's method on the coordinates from `first` on. Returns their covariance.
 */
static small_matrix find_mode(const block_integrand *block, grid_point *point,
                              size_t first) {
  const size_t dim = block->dim - first;
  small_matrix covariance = {{{0}}};
  evaluate(block, point);
  for (int step = 0; step < 50 && dim > 0; step++) {
    covariance = local_covariance(block, point, first);
    const double *slope = point->slope + first;
    if (!(small_form(slope, &covariance, slope, dim) > 0.05)) break;
    grid_point next = {.value = -INFINITY};
    for (int halvings = 0; halvings < 20 && !(next.value > point->value);
         halvings++) {
      next = *point;
      for (size_t i = 0; i < dim; i++) {
        for (size_t j = 0; j < dim; j++)
          next.at[first + i] +=
              ldexp(covariance.at[i][j] * slope[j], -halvings);
      }
      evaluate(block, &next);
    }
    if (!(next.value > point->value)) break;
    *point = next;
  }
  return covariance;
}

/* Moves `mode` to the other coordinates' mode, and returns their mean with the
 * log of their integral. */
static grid_point integrate_others(const block_integrand *block,
                                   grid_point *mode) {
  static const double place[] = {0, -1.7320508075688772, 1.7320508075688772};
  static const double weight[] = {2.0 / 3, 0.7469481783896775,
                                  0.7469481783896775}; /* over the normal's */
  const size_t dim = block->dim - 1;
  const small_matrix covariance = find_mode(block, mode, 1),
                     root = small_cholesky(&covariance, dim);
  grid_point sum = {.at = {mode->at[0]}};
  for (size_t node = 0; node < (size_t)pow(3, (double)dim); node++) {
    const size_t index[] = {node % 3, node / 3 % 3, node / 9};
    grid_point point = *mode;
    double mass = 1;
    for (size_t i = 0; i < dim; i++) {
      mass *= weight[index[i]] * root.at[i][i];
      for (size_t j = 0; j <= i; j++)
        point.at[i + 1] += root.at[i][j] * place[index[j]];
    }
    if (node > 0) evaluate(block, &point);
    mass *= exp(point.value - mode->value);
    sum.value += mass;
    for (size_t i = 1; i <= dim; i++) sum.at[i] += mass * point.at[i];
  }
  for (size_t i = 1; i <= dim; i++) sum.at[i] /= sum.value;
  sum.value = sum.value > 0 ? mode->value + log(sum.value) : -INFINITY;
  return sum;
}

/* Fills nodes on one side of the middle, and returns how many. A step that the
 * density hardly feels is lengthened, and one that it feels too much is cut. */
static size_t walk(const block_integrand *block, grid_point mode, double step,
                   grid_point *middle) {
  const ptrdiff_t direction = step > 0 ? 1 : -1;
  double peak = middle->value;
  size_t count = 0;
  for (int tries = 0; count < SIDE_NODES && tries < 4 * SIDE_NODES &&
                      middle->value > peak - REACH;
       tries++) {
    grid_point ahead = mode;
    ahead.at[0] += step;
    const grid_point next = integrate_others(block, &ahead);
    const double change = fabs(next.value - middle->value);
    if (!(change < 1.5 + peak - middle->value)) {
      step /= 2;
      continue;
    }
    if (change < 0.15) step *= 1.5;
    mode = ahead;
    *(middle += direction) = next;
    peak = fmax(peak, next.value);
    count++;
  }
  return count;
}

/* The log density between node `i` and the next, from cubics through the
 * neighbours where it has them. */
static double log_density_between(const grid_point *nodes, size_t count,
                                  size_t i, double at) {
  const size_t first = i > 0 ? i - 1 : 0, end = smaller(i + 3, count);
  double sum = 0;
  for (size_t a = first; a < end; a++) {
    double term = nodes[a].value;
    for (size_t b = first; b < end; b++)
      term *= a == b
                  ? 1
                  : (at - nodes[b].at[0]) / (nodes[a].at[0] - nodes[b].at[0]);
    sum += term;
  }
  return fmin(sum, fmax(nodes[i].value, nodes[i + 1].value) + 0.3);
}

static void read_quantiles(const grid_point *nodes, size_t nodes_used,
                           double peak, size_t count, double offset,
                           double *points) {
  double below[NODES * FINE] = {0};
  const size_t pieces = (nodes_used - 1) * FINE;
  for (size_t p = 0; p < pieces; p++) {
    const size_t i = p / FINE;
    const double width = (nodes[i + 1].at[0] - nodes[i].at[0]) / FINE;
    const double at = nodes[i].at[0] + ((double)(p % FINE) + 0.5) * width;
    below[p + 1] =
        below[p] +
        width * exp(log_density_between(nodes, nodes_used, i, at) - peak);
  }
  for (size_t k = 0, p = 0; k < count; k++) {
    const double wanted = ((double)k + offset) / (double)count * below[pieces];
    while (p + 1 < pieces && below[p + 1] < wanted) p++;
    const double along =
        ((double)(p % FINE) + (wanted - below[p]) / (below[p + 1] - below[p])) /
        FINE;
    const grid_point *from = nodes + p / FINE;
    for (size_t j = 0; j < MAX_BLOCK_DIM; j++)
      *points++ = from->at[j] + along * (from[1].at[j] - from->at[j]);
  }
}

void block_quantiles(const block_integrand *block, size_t count, double offset,
                     double *points) {
  grid_point mode = {.value = 0}, nodes[NODES + 1] = {{.value = 0}},
             *middle = nodes + SIDE_NODES;
  for (size_t i = 0; i < block->dim; i++)
    mode.at[i] = block->x[block->coordinates[i]];
  const double step = 0.9 * sqrt(find_mode(block, &mode, 0).at[0][0]);
  *middle = integrate_others(block, &mode);
  const size_t before = walk(block, mode, -step, middle),
               after = walk(block, mode, step, middle);
  read_quantiles(middle - before, before + after + 1, middle->value, count,
                 offset, points);
  for (size_t i = 0; i < block->dim; i++)
    block->x[block->coordinates[i]] = mode.at[i];
}
