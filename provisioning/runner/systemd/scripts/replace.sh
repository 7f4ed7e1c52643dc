#!/bin/sh
# Usage: replace.sh FILE BYTES <CONTENT
# Replaces a file in one step. It keeps its owner and mode, and a link to it stays a link.
set -eu

file=$(realpath -- "$1")
new=$(mktemp "$file.XXXXXX")
trap 'rm -f "$new"' EXIT
cat >"$new"
if [ "$(wc -c <"$new")" != "$2" ]; then
  echo "it arrived cut short" >&2
  exit 1
fi
cp --attributes-only --preserve=all -- "$file" "$new"
touch "$new"
sync "$new"
mv -f "$new" "$file"
