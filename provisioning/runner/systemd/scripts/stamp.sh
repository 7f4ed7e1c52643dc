#!/bin/sh
# Usage: stamp.sh FILE CONTENT
set -eu

[ "$(cat "$1" 2>/dev/null)" != "$2" ] || exit 0
umask 022
mkdir -p "$(dirname "$1")"
echo "$2" >"$1.new"
sync "$1.new"
mv "$1.new" "$1"
