#include "ffi/ffi.h"
#include "runtime/pool.h"

static const double TICK_SECONDS = 0.05;

typedef struct {
  pool *threads;
  void (*tick)(void *context);
  void *context;
} watch;

static SEXP watch_until_done(void *data) {
  const watch *self = data;
  while (!pool_wait(self->threads, TICK_SECONDS)) {
    R_CheckUserInterrupt();
    if (self->tick) self->tick(self->context);
  }
  return R_NilValue;
}

static void close_threads(void *data, Rboolean jump) {
  (void)jump;
  pool_close(((watch *)data)->threads);
}

void run_tasks(pool_task run, void (*tick)(void *context), void *context,
               size_t tasks, size_t threads) {
  SEXP token = PROTECT(R_MakeUnwindCont());
  watch self = {pool_start(run, context, tasks, threads), tick, context};
  if (!self.threads) {
    fail("The system would not start a thread. Close other programs, or "
         "raise the limit on processes.");
  }
  R_UnwindProtect(watch_until_done, &self, close_threads, &self, token);
  UNPROTECT(1);
}

void check_interrupt(void) {
  R_CheckUserInterrupt();
}
