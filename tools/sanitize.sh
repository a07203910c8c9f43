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
export HMCFIT_DATA= CI= HMCFIT_WATCHED=true HMCFIT_ODD_VALUES=2
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
export UBSAN_OPTIONS=halt_on_error=1 TSAN_OPTIONS=halt_on_error=1

failed=

# Only R's own program gets the library, since the shell cannot run under all of them.
run_on() {
  echo "== $1, $3, $4"
  HMCFIT_SIMD=$3 R_LIBS="$PWD/out/$1/library:$R_LIBS" \
    R CMD env LD_PRELOAD="$2" "$(R RHOME)/bin/exec/R" --no-echo --no-restore \
    -e 'Sys.unsetenv("LD_PRELOAD");source("tools/run-tests.R")' --args "$4" ||
    failed="$failed $1/$3/$4"
}

# Each vector path pads arrays in its own way, so addresses are checked on all. The widest
# has the most chance to touch another thread's values, and R's allocations are the same on
# all. TSan does not see R's long jumps, and its own stack overflows in time, so it gets a
# new process for each family of test files.
run() {
  case $1 in
  address) for path in $paths; do run_on "$@" "$path" "$tests"; done ;;
  thread)
    for family in $(ls tests/testthat | sed -n 's/^test-//p' | grep -E "$tests" |
      sed 's/[-.].*//' | sort -u); do
      run_on "$@" "${paths##* }" "^(?=$family).*?($tests)"
    done
    ;;
  *) run_on "$@" "${paths##* }" "$tests" ;;
  esac
}

for checks in ${SANITIZERS:-address,undefined thread torture}; do
  name=${checks%,*}
  if [ "$name" = torture ]; then
    sh tools/install-copy.sh torture cp "$PWD/tools/torture.R" R
    run torture ""
    continue
  fi
  echo "CC = gcc -fno-omit-frame-pointer -fsanitize=$checks" >"out/Makevars-$name"
  R_MAKEVARS_USER="$PWD/out/Makevars-$name" sh tools/install-copy.sh "$name"
  run "$name" "$(gcc -print-file-name="lib$(echo "$name" | cut -c1)san.so")"
done
[ -z "$failed" ] || { echo "Failed:$failed"; exit 1; }
