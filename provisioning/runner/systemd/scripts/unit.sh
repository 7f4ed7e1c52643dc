#!/bin/sh
# Usage: unit.sh UNIT CONTENT
set -eu

path=/etc/systemd/system/$1
if [ "$(cat "$path" 2>/dev/null)" != "$(printf %s "$2")" ]; then
  umask 022
  printf %s "$2" >"$path.new"
  mv "$path.new" "$path"
fi
[ "$(systemctl show --property=NeedDaemonReload --value "$1")" = no ] || systemctl daemon-reload
