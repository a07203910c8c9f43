#!/bin/sh
# Prints and fails on any line by which one layer knows what CONTRIBUTING.md says that
# it must not.
! {
  grep -rnE 'include "(sampler|ffi)' --include='*.[ch]' src/models src/posterior
  grep -rnE 'include "(models|ffi)' --include='*.[ch]' src/sampler src/posterior
  grep -nE 'ffi_sample|c_settings' R/skill-* R/sparse-* R/mixture-*
  grep -nE '^[^#]*(skill|sparse|mixture)_' R/sampler-* R/interop-* R/fit-run.R
} | grep .
