#!/bin/sh
# Usage: find-program.sh PATH OTHER_NAME INPUT ARGUMENT...
# Prints the first program, at that path or on PATH, that succeeds with the input and arguments. With none, it need only exist.
set -eu

path=$1 other=$2 input=$3
shift 3
if [ $# = 0 ]; then
  [ ! -x "$path" ] || echo "$path"
  exit
fi
for name in "$path" "${path##*/}" "$other"; do
  if program=$(command -v "$name") && printf %s "$input" | "$program" "$@" >/dev/null 2>&1; then
    echo "$program"
    exit
  fi
done
