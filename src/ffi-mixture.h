#ifndef HMCFIT_FFI_MIXTURE_H
#define HMCFIT_FFI_MIXTURE_H

#include "ffi.h"
#include "models/mixture-components.h"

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

mixture_pass pass_new(SEXP spec, SEXP draws, SEXP options);

/* Visits every draw, and leaves the total of the parts' sums in the first. */
void pass_run(mixture_pass *self);

/* The worker's view, with the shares of one draw. */
const mixture_view *pass_view(const mixture_pass *self, size_t draw,
                              size_t worker);

#endif
