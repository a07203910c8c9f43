#!/bin/sh
# Installs a copy of the package into out/NAME/library, after running the rest of the
# arguments, if any, as a command in the copy.
set -eu
place="$PWD/out/$1"
shift
rm -rf "$place"
mkdir -p "$place/library" "$place/hmcfit"
cp -R DESCRIPTION NAMESPACE R inst src "$place/hmcfit"
[ $# = 0 ] || (cd "$place/hmcfit" && "$@")
MAKEFLAGS=-j2 R CMD INSTALL --preclean --no-test-load --library="$place/library" \
  "$place/hmcfit" >"$place/log" 2>&1 || { cat "$place/log"; exit 1; }
