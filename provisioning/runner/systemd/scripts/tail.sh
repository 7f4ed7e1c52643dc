#!/bin/sh
# Usage: tail.sh USER FILE
exec runuser -u "$1" -- tail -c 262144 "$2"
