#!/bin/sh
# Runs the tests under each sanitizer and gctorture(). Those that need real data, and
# those marked skip_long(), are skipped.
set -eu
mkdir -p out
tests=${TESTS:-.}
paths=$(Rscript -e 'cat(unique(sapply(c("baseline", "avx2", "avx512"), function(path) {
  Sys.setenv(HMCFIT_SIMD = path)
  hmcfit:::choose_vector_path()
})))')
widest=${paths##* }
export HMCFIT_DATA= CI= HMCFIT_WATCHED=true HMCFIT_ODD_VALUES=2
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
export UBSAN_OPTIONS=halt_on_error=1 TSAN_OPTIONS=halt_on_error=1

failed=

# The copy NAME, with LIBRARY loaded, on the vector PATH, for the test files in PATTERN.
# Only R's own program gets the library, since the shell cannot run under all of them.
run() {
  echo "== $1, $3, $4"
  HMCFIT_SIMD=$3 R_LIBS="$PWD/out/$1/library:$R_LIBS" \
    R CMD env LD_PRELOAD="$2" "$(R RHOME)/bin/exec/R" --no-echo --no-restore \
    -e 'Sys.unsetenv("LD_PRELOAD");source("tools/run-tests.R")' --args "$4" ||
    failed="$failed $1/$3/$4"
}

install_sanitized() {
  echo "CC = gcc -fno-omit-frame-pointer -fsanitize=$2" >"out/Makevars-$1"
  R_MAKEVARS_USER="$PWD/out/Makevars-$1" sh tools/install-copy.sh "$1"
}

# Each vector path pads arrays in its own way.
check_address() {
  install_sanitized address address,undefined
  for path in $paths; do
    run address "$(gcc -print-file-name=libasan.so)" "$path" "$tests"
  done
}

# The widest path has the most chance to touch another thread's values. TSan does not see
# R's long jumps, and its own stack overflows in time, so it gets a new process for each
# family of test files.
check_thread() {
  install_sanitized thread thread
  for family in $(ls tests/testthat | sed -n 's/^test-//p' | grep -E "$tests" |
    sed 's/[-.].*//' | sort -u); do
    run thread "$(gcc -print-file-name=libtsan.so)" "$widest" "^(?=$family).*?($tests)"
  done
}

# R's allocations are the same on every path.
check_torture() {
  sh tools/install-copy.sh torture cp "$PWD/tools/torture.R" R
  run torture "" "$widest" "$tests"
}

for check in ${SANITIZERS:-address thread torture}; do "check_$check"; done
[ -z "$failed" ] || { echo "Failed:$failed"; exit 1; }
