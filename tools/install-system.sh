#!/bin/sh
# Installs each missing `command` or `command:package` with apt.
set -eu
missing=
for item in "$@"; do
  command -v "${item%%:*}" >/dev/null || missing="$missing ${item##*:}"
done
[ -n "$missing" ] || exit 0
if ! command -v apt-get >/dev/null; then
  echo "Install these with your package manager, then try again:$missing" >&2
  exit 1
fi
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends $missing
