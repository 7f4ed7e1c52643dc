#!/bin/sh
# Usage: files.sh USER FOLDER FILE... <ARCHIVE
# Replaces each file in one step. It works as the folder's owner, since root would follow a link that a service had left there.
set -eu

user=$1
cd "$2"
shift 2
# shellcheck disable=SC2016 # The inner shell expands these.
exec runuser -u "$user" -- sh -euc '
  incoming=$(mktemp -d .incoming.XXXXXX)
  trap "rm -rf $incoming" EXIT
  tar --extract --same-permissions --touch --directory "$incoming"
  for file; do
    mkdir -p -- "$(dirname -- "$file")"
    sync -- "$incoming/$file"
    mv -f -- "$incoming/$file" "$file"
  done' sh "$@"
