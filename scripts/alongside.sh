#!/usr/bin/env bash
# Usage: alongside.sh 'BACKGROUND COMMAND' COMMAND...
# Runs two commands at once, the first at the lowest priority, and fails if either does.
# The first one's output is held back until the second has ended.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT
nice -n 19 bash -c "$1" >"$log" 2>&1 &
background=$!
shift

status=0
"$@" || status=$?
wait "$background" || status=$?
cat "$log"
exit "$status"
