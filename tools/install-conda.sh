#!/bin/sh
# Installs conda-forge's packages into the folder named first, unless it exists.
set -eu
prefix=$1
shift
[ ! -d "$prefix/conda-meta" ] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "This gets $1 through micromamba. Install that first." >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$prefix" -c conda-forge "$@"
