#!/bin/sh
# Usage: foreign.sh start|stop|find UNIT PORT
# Starts or stops a Solr that someone else installed, and prints its process. The unit stays enabled or not, as it was.
set -eu

unit=$2 port=$3
# An init script's Solr is neither its unit's main process nor always in its cgroup.
find_solr() {
  pgrep --oldest --full "^[^ ]*java .* -D(jetty\\.port|solr\\.port\\.listen)=$port .*start\\.jar" || true
}

case $1 in
start)
  systemctl reset-failed "$unit" 2>/dev/null || true
  # An init script returns only when Solr answers, or after three minutes.
  systemctl start --no-block "$unit"
  for _ in $(seq 60); do
    [ -z "$(find_solr)" ] || break
    sleep 1
  done
  ;;
stop)
  systemctl stop "$unit"
  if [ -n "$(find_solr)" ]; then
    echo "Solr still runs, so it was not started by that unit; stop it, and start the unit" >&2
    exit 1
  fi
  ;;
esac
pid=$(find_solr)
echo "PID=$pid"
[ -z "$pid" ] || tr '\0' '\n' <"/proc/$pid/cmdline" | sed -n 's/^-Dhelio\.fingerprint=/Fingerprint=/p'
systemctl show --property=ActiveState "$unit"
