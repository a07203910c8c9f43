#!/bin/sh
# Runs the tests on Debian's R for 64-bit Arm, under emulation. That R is unpacked
# into out/arm, and nothing of it is installed.
set -eu
sh tools/install-system.sh aarch64-linux-gnu-gcc:crossbuild-essential-arm64 \
  qemu-aarch64:qemu-user
place="$PWD/out/arm"
root="$place/root"

arm_apt() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
    -o Dir::State="$place/state" -o Dir::State::status="$place/status" \
    -o Dir::Cache="$place/cache" -o Debug::NoLocking=true "$@"
}

if [ ! -d "$root" ]; then
  mkdir -p "$place/state/lists/partial" "$place/cache/archives/partial"
  touch "$place/status"
  arm_apt update
  arm_apt install -y --download-only --no-install-recommends r-base-core \
    r-cran-ggplot2 r-cran-jsonlite r-cran-parallelly r-cran-testthat r-cran-matrix
  for package in "$place"/cache/archives/*.deb; do dpkg -x "$package" "$root"; done
fi

# R code is the same on any processor, so only the shared object is replaced.
mkdir -p "$place/library"
cp -R out/library/hmcfit "$place/library"
aarch64-linux-gnu-gcc -O2 -fPIC -shared -pthread -Isrc $(R CMD config --cppflags) \
  src/*.c src/*/*.c -lm -o "$place/library/hmcfit/libs/hmcfit.so"

libraries="$root/usr/lib/aarch64-linux-gnu"
export R_HOME="$root/usr/lib/R" R_LIBS="$place/library" R_SHARE_DIR="$root/usr/share/R/share"
export R_LIBS_SITE="$R_HOME/site-library" HMCFIT_DATA= CI= HMCFIT_WATCHED=true
qemu-aarch64 -L "$root" \
  -E LD_LIBRARY_PATH="$R_HOME/lib:$libraries:$libraries/blas:$libraries/lapack" \
  "$R_HOME/bin/exec/R" --no-echo --no-restore --file=tools/run-tests.R --args "${TESTS:-.}"
