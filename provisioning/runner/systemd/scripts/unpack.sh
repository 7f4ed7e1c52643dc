#!/bin/sh
# Usage: unpack.sh ARCHIVE FOLDER PROGRAM
# Installs a component, unless another cluster on this host just has, and removes the archive.
set -eu

trap 'rm -f "$1"' EXIT
exec 9>"/run/helio.$(basename "$2").lock"
flock 9
if [ -e "$2/.helio-complete" ] && [ -e "$3" ]; then
  exit
fi
umask 022
rm -rf "$2"
mkdir -p "$2"
tar --extract --gzip --no-same-owner --file "$1" --directory "$2"
sync --file-system "$2"
touch "$2/.helio-complete"
