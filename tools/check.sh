#!/bin/sh
# R CMD check as CRAN runs it, less what needs the network. Fails on a warning.
set -eu
mkdir -p out/check
cd out/check
rm -f hmcfit_*.tar.gz
# The build installs the package only to copy vignettes that are already knitted.
echo "CFLAGS = -O0" >Makevars
R_MAKEVARS_USER="$PWD/Makevars" R CMD build ../..
# Every example runs once, and not again for the sake of those in \donttest.
_R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
  _R_CHECK_DONTTEST_EXAMPLES_=false \
  R CMD check --as-cran --run-donttest --no-manual "$@" hmcfit_*.tar.gz
! grep -E '^Status:.*(ERROR|WARNING)|possible problems \.\.\..*NOTE' hmcfit.Rcheck/00check.log
