#include "regression/held-out.h"

#include "math/matrix.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "runtime/host.h"

/* Draws are split into a fixed number of parts, so that sums do not depend on
 * the number of threads. */
enum { PANEL = 48, PARTS = 4 };

typedef struct {
  matrix factor, panel, root, inverse, sum;
  double *solved, *diagonal;
} scratch;

typedef struct {
  const held_out_spec *spec;
  const matrix *weights;
  scratch *parts;
  double *residuals, *precisions;
} held_out_job;

static void build_covariance(const held_out_spec *spec, size_t draw,
                             const scratch *own) {
  const size_t rows = spec->x.rows;
  const double *variance = column(&spec->variances, draw);
  matrix panel = first_columns(&own->panel, 0);
  matrix_zero(&own->factor);
  for (size_t j = 0; j < spec->x.columns; j++) {
    if (variance[j] > 0) {
      double *to = column(&panel, panel.columns++);
      zero_vector(to, rows);
      kernels()->add_scaled(to, sqrt(variance[j]), column(&spec->x, j), rows);
    }
    if (panel.columns < PANEL && j + 1 < spec->x.columns) continue;
    kernels()->add_outer_product(&own->factor, &panel, &panel);
    panel.columns = 0;
  }
  for (size_t i = 0; i < rows; i++) {
    column(&own->factor, i)[i] += 1;
    if (spec->shared)
      kernels()->add_scaled(column(&own->factor, i), spec->small[draw],
                            spec->shared + i * rows, rows);
  }
}

/* Sets `inverse` to P, `solved` to P y and `diagonal` to P's. */
static bool invert(const held_out_spec *spec, size_t draw, const scratch *own) {
  build_covariance(spec, draw, own);
  if (!kernels()->cholesky(&own->factor)) return false;
  invert_factored(&own->factor, &own->root, &own->inverse);
  for (size_t i = 0; i < spec->x.rows; i++) {
    own->solved[i] =
        kernels()->dot(column(&own->inverse, i), spec->y, spec->x.rows);
    own->diagonal[i] = column(&own->inverse, i)[i];
  }
  return true;
}

/* The fit to all rows is y - P y, and without row i it loses that row's column
 * of the hat matrix I - P, times its held-out residual. */
static void add_fits(const held_out_job *job, size_t draw, const scratch *own) {
  const size_t rows = job->spec->x.rows;
  for (size_t i = 0; i < rows; i++) {
    const double weight = column(job->weights, draw)[i],
                 residual = own->solved[i] / own->diagonal[i];
    double *to = column(&own->sum, i);
    kernels()->add_scaled(to, weight, job->spec->y, rows);
    kernels()->add_scaled(to, -weight, own->solved, rows);
    kernels()->add_scaled(to, weight * residual, column(&own->inverse, i),
                          rows);
    to[i] -= weight * residual;
  }
}

static void visit_part(void *context, size_t part, size_t worker) {
  (void)worker;
  const held_out_job *job = context;
  const scratch *own = job->parts + part;
  const size_t rows = job->spec->x.rows;
  for (size_t draw = part;
       draw < job->spec->variances.columns && !stop_requested();
       draw += PARTS) {
    const bool is_sound = invert(job->spec, draw, own);
    if (job->weights && is_sound) add_fits(job, draw, own);
    for (size_t i = 0; !job->weights && i < rows; i++) {
      job->residuals[draw * rows + i] =
          is_sound ? own->solved[i] / own->diagonal[i] : NAN;
      job->precisions[draw * rows + i] = is_sound ? own->diagonal[i] : NAN;
    }
  }
}

static void run(held_out_job *job, size_t threads) {
  const size_t rows = job->spec->x.rows;
  job->parts = NEW(scratch, PARTS);
  for (size_t p = 0; p < PARTS; p++) {
    job->parts[p] = (scratch){matrix_new(rows, rows), matrix_new(rows, PANEL),
                              matrix_new(rows, rows), matrix_new(rows, rows),
                              matrix_new(rows, rows), NEW(double, rows),
                              NEW(double, rows)};
  }
  run_tasks(visit_part, NULL, job, PARTS, smaller(threads, PARTS));
}

void held_out_residuals(const held_out_spec *spec, size_t threads,
                        double *residuals, double *precisions) {
  held_out_job job = {spec, NULL, NULL, residuals, precisions};
  run(&job, threads);
}

void held_out_fits(const held_out_spec *spec, const matrix *weights,
                   size_t threads, double *fitted) {
  const size_t rows = spec->x.rows;
  held_out_job job = {spec, weights, NULL, NULL, NULL};
  run(&job, threads);
  zero_vector(fitted, rows * rows);
  for (size_t p = 0; p < PARTS; p++) {
    for (size_t i = 0; i < rows; i++)
      kernels()->add_scaled(fitted + i * rows, 1, column(&job.parts[p].sum, i),
                            rows);
  }
}
