#!/bin/sh
# Usage: folder.sh USER FOLDER SUBFOLDER...
set -eu

user=$1 folder=$2
shift 2
(
  flock 9
  id "$user" >/dev/null 2>&1 || useradd --system --user-group --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin "$user"
) 9>/run/helio.lock
umask 022
mkdir -p "$(dirname "$folder")"
install --directory --owner "$user" --group "$(id -g "$user")" --mode 700 "$folder"
cd "$folder"
[ $# = 0 ] || runuser -u "$user" -- mkdir -p -- "$@"
