#!/bin/sh
# Usage: digests.sh USER FOLDER FILE...
# Prints the digest of each file that exists.
set -eu

user=$1
cd "$2"
shift 2
runuser -u "$user" -- sha256sum -- "$@" 2>/dev/null || true
