#!/bin/sh
# Usage: has-component.sh FOLDER PROGRAM
# Prints "yes" if a component is installed whole.
if [ -e "$1/.helio-complete" ] && [ -e "$2" ]; then
  echo yes
fi
