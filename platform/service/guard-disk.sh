#!/bin/sh
# Usage: guard-disk.sh START_KIB STOP_KIB COMMAND...
# Becomes a service that a full disk would damage, once there is room for it in ./data. If the room runs out the service
# is killed, as a clean stop would write. Its runner then starts this script again.
start_kib=$1 stop_kib=$2
shift 2

# A service's own guard-hooks.sh may replace these. each_second is told whether the disk has "room" or is "full".
before_start() { :; }
each_second() { :; }
# shellcheck disable=SC1091
[ ! -f guard-hooks.sh ] || . ./guard-hooks.sh

# A disk that cannot be measured is no reason to stop a service.
has_less_than() {
  blocks=$(stat -f -c '%a * %S' data/ 2>/dev/null) || return
  # shellcheck disable=SC2004 # It is an expression, not a number.
  [ $(($blocks / 1024)) -lt "$1" ]
}

if has_less_than "$start_kib"; then
  echo "helio: waiting until $((start_kib / 1024)) MiB are free under $PWD/data" >&2
  while has_less_than "$start_kib"; do sleep 1; done
fi
before_start || exit
[ "$stop_kib" -gt 0 ] || exec "$@"

(
  while kill -0 $$ 2>/dev/null; do
    if has_less_than "$stop_kib"; then
      each_second full
      kill -KILL $$
      echo "helio: stopped, as less than $((stop_kib / 1024)) MiB are free under $PWD/data" >&2
      exit
    fi
    each_second room
    sleep 1
  done
) &
exec "$@"
