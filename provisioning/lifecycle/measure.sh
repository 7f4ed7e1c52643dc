#!/bin/sh
# Prints a line for each folder: its file system's number, the KiB that are free there, and the KiB that it holds.
# A folder that does not exist yet counts for the file system on which it will be made.
for folder; do
  used=$(du -sk "$folder/" 2>/dev/null | cut -f 1)
  while [ ! -d "$folder" ]; do folder=$(dirname "$folder"); done
  device=$(stat -L -c %d "$folder") || exit
  blocks=$(stat -f -c '%a * %S' "$folder") || exit
  # shellcheck disable=SC2004 # It is an expression, not a number.
  echo "$device $(($blocks / 1024)) ${used:-0}"
done
