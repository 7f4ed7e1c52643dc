#!/bin/sh
# Prints what kind of host this is, and the address at which the login reached it.
echo "System=$(uname -sm)"
echo "Memory=$(sed -n 's/^MemTotal: *\([0-9]*\).*/\1/p' /proc/meminfo)"
address=$(echo "${SSH_CONNECTION:-}" | cut -d ' ' -f 3)
case $address in
'' | 127.* | ::1 | fe80:*) address=$(hostname -I 2>/dev/null | cut -d ' ' -f 1) ;;
esac
echo "Address=$address"
