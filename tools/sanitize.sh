#!/bin/sh
# Runs the tests under each sanitizer and gctorture(), on each vector path. By default
# it leaves out those that need real data or Stan, and the long statistical ones, which
# run the same C many times over.
set -eu
mkdir -p out
tests=${TESTS:-'^(resources|sampler-large|skill-density|fit-summary|mixture-fit|sparse-fit)$'}
paths=$(Rscript -e 'cat(unique(sapply(c("baseline", "avx2", "avx512"), function(path) {
  Sys.setenv(HMCFIT_SIMD = path)
  hmcfit:::choose_vector_path()
})))')
export HMCFIT_DATA= CI= HMCFIT_WATCHED=true
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
export UBSAN_OPTIONS=halt_on_error=1 TSAN_OPTIONS=halt_on_error=1

# Only R's own program gets the library, since the shell cannot run under all of them.
run() {
  for path in $paths; do
    echo "== $1, $path"
    HMCFIT_SIMD=$path R_LIBS="$PWD/out/$1/library:$R_LIBS" \
      R CMD env LD_PRELOAD="$2" "$(R RHOME)/bin/exec/R" --no-echo --no-restore \
      -e 'Sys.unsetenv("LD_PRELOAD");source("tools/run-tests.R")' --args "$tests"
  done
}

for checks in ${SANITIZERS:-address,undefined thread}; do
  name=${checks%,*}
  echo "CC = gcc -fno-omit-frame-pointer -fsanitize=$checks" >out/Makevars
  R_MAKEVARS_USER="$PWD/out/Makevars" sh tools/install-copy.sh "$name"
  run "$name" "$(gcc -print-file-name="lib$(echo "$name" | cut -c1)san.so")"
done

# Only C can lose an object to the collector, so only calls into C are tortured.
sh tools/install-copy.sh torture sh -c 'cat >R/torture.R' <<'R'
.Call <- function(...) {
  arguments <- list(...)
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  do.call(base::.Call, arguments, quote = TRUE)
}
fail_from_c <- function(message) {
  gctorture(FALSE)
  fail("{message}")
}
R
tests=${TESTS:-'^resources$'}
run torture ""
