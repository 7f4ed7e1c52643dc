#!/bin/sh
# Usage: stop.sh PATTERN
# Stops the units that match, and keeps them from starting at boot.
set -eu

cd /etc/systemd/system
for unit in $1; do
  [ -e "$unit" ] || continue
  systemctl disable --quiet --no-reload "$unit"
  systemctl stop "$unit"
  systemctl reset-failed "$unit" 2>/dev/null || true
done
