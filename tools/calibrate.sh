#!/bin/sh
set -eu
Rscript tools/calibrate.R
echo "Without the Jacobian of the skill model's scales, it must fail:"
sh tools/install-copy.sh broken sed -i -e 's/+= 1 - squared;/-= squared;/' \
  -e 's/return at->x\[coordinate\] - squared/return -squared/' src/skill/prior.c
# Its chains never settle, and so run for as long as they may. A few fits are enough.
REPLICATIONS=40 R_LIBS="$PWD/out/broken/library:$R_LIBS" Rscript tools/calibrate.R broken
