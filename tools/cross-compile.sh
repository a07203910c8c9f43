#!/bin/sh
# Compiles the C for 64-bit Arm and for Windows, with warnings as errors.
set -eu
sh tools/install-system.sh aarch64-linux-gnu-gcc:crossbuild-essential-arm64 \
  x86_64-w64-mingw32-gcc-posix:gcc-mingw-w64-x86-64-posix clang
for compiler in aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc-posix clang; do
  echo "$compiler"
  # MinGW's own isfinite() and isnan() macros set off this one warning.
  case $compiler in *mingw*) own=-Wno-float-conversion ;; *) own=-Wall ;; esac
  find src -name '*.c' | xargs -n 1 -P 2 "$compiler" -O2 -c -o /dev/null "$@" $own
done
