#!/bin/sh
# Installs conda-forge's CmdStan, for the benchmarks.
set -eu
[ ! -d "$HMCFIT_STAN_ENV/bin/cmdstan" ] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "The benchmarks get CmdStan through micromamba. Install that first." >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$HMCFIT_STAN_ENV" -c conda-forge cmdstan
