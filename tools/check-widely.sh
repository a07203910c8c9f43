#!/bin/sh
# R CMD check, tests included: with GCC, and then with clang and no suggested package.
set -eu
sh tools/install-system.sh clang
export R_MAKEVARS_USER="$PWD/out/Makevars-check" _R_CHECK_FORCE_SUGGESTS_=false

# Each R brings its own GCC. conda's flags name a processor and a linker option, which
# the check would lay at our door.
check_with() {
  echo "== $(R --version | head -1), $1"
  printf '%s\n' "CFLAGS = -O2 -Wall" "CPPFLAGS =" >"$R_MAKEVARS_USER"
  [ "$1" = gcc ] || echo "CC = $1" >>"$R_MAKEVARS_USER"
  _R_CHECK_DEPENDS_ONLY_=$2 sh tools/check.sh
}

check_with gcc false
check_with clang true
