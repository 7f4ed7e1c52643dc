#!/bin/sh
# Usage: crash.sh VERSION FOLDER...
# Waits for a crash report on standard input, and saves it in the first folder that takes it. With no input it does nothing.
# It runs in the background, where a terminal that is set to "tostop" would stop it at its first message.
trap '' TTOU
IFS= read -r first || exit 0
report=$(printf '%s%s\n' "$1" "$first" && cat)
shift
for folder; do
  # mktemp makes a file that only this user can read.
  if [ -d "$folder" ] && file=$(mktemp "$folder/helio-crash-XXXXXX" 2>/dev/null); then
    if printf '%s\n' "$report" 2>/dev/null >"$file"; then
      printf 'helio: the stack is in %s\n' "$file" >&2
      exit 0
    fi
    rm -f "$file"
  fi
done
printf 'helio: no file could be written, so here is the stack:\n%s\n' "$report" >&2
