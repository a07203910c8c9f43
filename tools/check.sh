#!/bin/sh
# R CMD check as CRAN runs it, less what needs the network. Fails on a warning.
set -eu
mkdir -p out/check
cd out/check
rm -f hmcfit_*.tar.gz
R CMD build ../..
_R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
  R CMD check --as-cran --no-manual "$@" hmcfit_*.tar.gz
! grep -E '^Status:.*(ERROR|WARNING)|possible problems \.\.\..*NOTE' hmcfit.Rcheck/00check.log
