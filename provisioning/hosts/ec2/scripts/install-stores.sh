#!/bin/sh
# Usage: install-stores.sh COUNT SCRIPT UNIT
# Installs the texts of mount-stores.sh and its unit, runs it as every boot will, and prints its report.
set -eu

unit=helio-stores@$1.service report=/run/helio-stores.report

# A file is whole or absent, even after a crash.
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s' "$2" >"$1.part"
  chmod 644 "$1.part"
  sync "$1.part"
  mv "$1.part" "$1"
}

put /usr/local/lib/helio/mount-stores.sh "$2"
put /etc/systemd/system/helio-stores@.service "$3"
# The machine may have had a type with another count.
rm -f /etc/systemd/system/sysinit.target.wants/helio-stores@*.service "$report"
systemctl --quiet enable "$unit"
if ! systemctl --quiet restart "$unit" 2>/dev/null; then
  cat "$report" >&2
  exit 1
fi
cat "$report"
