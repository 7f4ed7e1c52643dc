#!/bin/sh
# Usage: port-holder.sh PORT
# Names the process that listens on a port, if one does.
set -eu

socket=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | grep -E "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " | tr -s ' ' | sed 's/^ //' | cut -d ' ' -f 10 | head -n 1)
[ -n "$socket" ] || exit 0
pid=$(find /proc/[0-9]*/fd -lname "socket:\\[$socket\\]" 2>/dev/null | cut -d / -f 3 | head -n 1)
if [ -n "$pid" ]; then
  echo "process $pid ($(cat "/proc/$pid/comm"))"
else
  echo "another process"
fi
