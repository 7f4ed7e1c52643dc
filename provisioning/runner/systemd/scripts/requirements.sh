#!/bin/sh
# Usage: requirements.sh DISK...
# Fails, saying why, on a host that cannot run the services.
set -eu

refuse() {
  echo "$1" >&2
  exit 1
}
[ -d /run/systemd/system ] || refuse "it does not run systemd, which keeps the services alive"
for program in bash tar gzip flock runuser useradd sha256sum timeout find; do
  command -v "$program" >/dev/null || refuse "it lacks the program $program; install that"
done
for disk; do
  [ -d "$disk" ] || refuse "it has no folder $disk; mount that disk, or take it out of the inventory"
done
