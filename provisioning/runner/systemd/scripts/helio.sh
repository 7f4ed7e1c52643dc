#!/bin/sh
# Usage: helio.sh PROGRAM ARGUMENT...
umask 022
exec "$@"
