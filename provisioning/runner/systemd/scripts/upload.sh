#!/bin/sh
# Usage: upload.sh FILE DIGEST <CONTENT
set -eu

umask 022
mkdir -p "$(dirname "$1")"
trap 'rm -f "$1.part"' EXIT
cat >"$1.part"
if [ "$(sha256sum <"$1.part")" != "$2  -" ]; then
  echo "it arrived damaged" >&2
  exit 1
fi
chmod 755 "$1.part"
sync "$1.part"
mv -f "$1.part" "$1"
