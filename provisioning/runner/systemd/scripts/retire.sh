#!/bin/sh
# Usage: retire.sh UNIT FOLDER
# Removes a stopped service's unit, and its folder unless that has data.
set -eu

rm -f "/etc/systemd/system/$1" "$2/.files" "$2/run.sh" "$2"/*.sha256
rmdir "$2" 2>/dev/null || true
systemctl daemon-reload
