#!/bin/sh
# Usage: prune.sh FOLDER FILE...
# Removes the files that a service was last started with and that are not among these, such as a password after a detach.
set -eu

cd "$1" 2>/dev/null || exit 0
shift
# shellcheck disable=SC2016 # The inner shell expands these.
exec runuser -u "$(stat -c %U .)" -- sh -euc '
  printf "%s\n" "$@" >.files.new
  grep -sFxvf .files.new .files | while read -r file; do rm -f -- "$file"; done
  mv -f .files.new .files' sh "$@"
