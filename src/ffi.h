#ifndef HMCFIT_FFI_H
#define HMCFIT_FFI_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R.h>
#include <Rinternals.h>

#include "model.h"
#include "runtime/memory.h"
#include "runtime/pool.h"

/* Entry points. */
SEXP ffi_choose_kernels(SEXP limit);
SEXP ffi_sample(SEXP spec, SEXP settings, SEXP report);
SEXP ffi_log_density(SEXP spec, SEXP points);
SEXP ffi_constrain(SEXP spec, SEXP point);
SEXP ffi_summarise(SEXP draws, SEXP options);
SEXP ffi_take_draws(SEXP draws, SEXP options);
SEXP ffi_split_draws(SEXP x, SEXP options);
SEXP ffi_rank_rows(SEXP x);
SEXP ffi_local_prior(SEXP list);
SEXP ffi_column_moments(SEXP x);
SEXP ffi_centred_gram(SEXP list);
SEXP ffi_product(SEXP left, SEXP right);
SEXP ffi_mixture_rows(SEXP spec, SEXP draws, SEXP options);
SEXP ffi_relabel(SEXP spec, SEXP draws, SEXP options);
SEXP ffi_permute_labels(SEXP draws, SEXP options);
SEXP ffi_physical_memory(void);
SEXP ffi_unfilled_array(SEXP options);
SEXP ffi_skill_log_lik(SEXP spec, SEXP draws, SEXP options);
SEXP ffi_solve_chances(SEXP list);

/* Raises the package's own kind of error. */
_Noreturn void fail(const char *format, ...)
    __attribute__((format(printf, 1, 2)));

/* Reading named lists. Users can edit a fit, so every type, length and index
 * is checked here before the rest of the C code trusts it. */
static inline void require(bool holds, const char *name) {
  if (holds) return;
  fail("The object is damaged: its `%s` is not as hmcfit made it. Make it "
       "again, and leave its parts unedited.",
       name);
}

SEXP field(SEXP list, const char *name);
const double *real_field(SEXP list, const char *name, size_t count);
const int *index_field(SEXP list, const char *name, size_t count, size_t end);
double number_field(SEXP list, const char *name);
size_t count_field(SEXP list, const char *name);
bool flag_field(SEXP list, const char *name);
const char *text_field(SEXP list, const char *name);
size_t length_of(SEXP vector);

/* An array of iterations by chains by variables. */
typedef struct {
  const double *values;
  size_t iterations, chains, count, variables;
} draws_view;

draws_view view_draws(SEXP draws);

/* An unfilled double array; the second holds it as element `index` of `list`.
 */
SEXP new_array(const size_t *dims, size_t rank);
double *add_array(SEXP list, R_xlen_t index, const size_t *dims, size_t rank);

model unpack_model(SEXP spec);
model unpack_skill(SEXP list);
model unpack_newcomers(SEXP list);
model unpack_mixture(SEXP list);
model unpack_sparse(SEXP list);

/* Runs tasks on `threads` threads while R's own calls `tick` (which may be
 * NULL) and watches for interrupts. No thread outlives the call. */
void run_tasks(pool_task run, void (*tick)(void *context), void *context,
               size_t tasks, size_t threads);

#endif
