#!/bin/sh
# Prints a line for each folder: its file system's number, size and free KiB, and the KiB that the folder holds.
# A folder that does not exist yet counts for the file system on which it will be made.
for folder; do
  used=$(du -sk "$folder/" 2>/dev/null | cut -f 1)
  while [ ! -d "$folder" ]; do folder=$(dirname "$folder"); done
  device=$(stat -L -c %d "$folder") || exit
  # The blocks that are reserved for root are left out.
  size=$(stat -f -c '(%b - %f + %a) * %S' "$folder") || exit
  free=$(stat -f -c '%a * %S' "$folder") || exit
  # shellcheck disable=SC2004 # They are expressions, not numbers.
  echo "$device $(($size / 1024)) $(($free / 1024)) ${used:-0}"
done
