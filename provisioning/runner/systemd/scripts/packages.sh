#!/bin/sh
# Usage: packages.sh INSTALLER PACKAGE...
set -eu

if ! command -v apt-get >/dev/null; then
  echo "this system has no apt" >&2
  exit 1
fi
installer=$1
shift
exec flock /run/helio.packages.lock bash -c "$installer" bash "$@" >&2
