#!/bin/sh
# Usage: has-part.sh FOLDER PROGRAM
# Prints "yes" if a part is installed whole.
if [ -e "$1/.helio-complete" ] && [ -e "$2" ]; then
  echo yes
fi
