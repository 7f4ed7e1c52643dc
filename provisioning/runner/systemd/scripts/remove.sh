#!/bin/sh
# Usage: remove.sh UNIT_PREFIX FOLDER...
set -eu

rm -f "/etc/systemd/system/$1"*.service
shift
systemctl daemon-reload
rm -rf --one-file-system "$@"
