#ifndef HMCFIT_MIXTURE_PASS_H
#define HMCFIT_MIXTURE_PASS_H

#include "mixture/rows.h"
#include "posterior/draws.h"

/* A pass over a mixture's draws. They are split into a fixed number of parts,
 * so that sums do not depend on the number of threads. */
enum { PARTS = 8 };

typedef struct mixture_pass mixture_pass;

struct mixture_pass {
  const mixture_rows *data;
  draws_view draws;
  size_t threads;
  mixture_view *views; /* one a thread */
  matrix *sums;        /* rows by components, one a part */
  void (*visit)(const mixture_pass *self, size_t draw, size_t part,
                size_t worker);
  void *context;
};

mixture_pass pass_new(const mixture_spec *spec, draws_view draws,
                      size_t threads);

/* Visits every draw, and leaves the total of the parts' sums in the first. */
void pass_run(mixture_pass *self);

/* The worker's view, with the responsibilities of one draw. */
const mixture_view *pass_view(const mixture_pass *self, size_t draw,
                              size_t worker);

/* Draws by rows by components; rows by components; and draws by rows. */
void pass_responsibilities(mixture_pass *self, double *out);
void pass_mean_responsibilities(mixture_pass *self, double *out);
void pass_log_likelihoods(mixture_pass *self, double *out);

#endif
