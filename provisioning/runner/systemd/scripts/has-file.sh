#!/bin/sh
# Usage: has-file.sh FILE DIGEST
# Prints "yes" if the file has that digest.
[ "$(sha256sum "$1" 2>/dev/null)" != "$2  $1" ] || echo yes
