#!/bin/sh
# Usage: claim.sh LOCK OPERATOR STAMP <HEARTBEATS
# Holds a lock for as long as heartbeats come. It answers "claimed" with the stamp, or "held" with the holder.
set -eu

exec 9>>"$1"
if ! flock --wait 3 9; then
  echo "held $(cat "$1")"
  exit
fi
echo "$2, since $(date -u '+%F %T UTC')" >"$1"
echo "claimed $(cat "$3" 2>/dev/null)"
while [ -n "$(timeout --foreground 60 head -c 1 9>&-)" ]; do :; done
