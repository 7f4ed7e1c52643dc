#!/bin/sh
# Usage: process.sh UNIT FINGERPRINT_FILE
set -eu

echo "Fingerprint=$(head -c 64 "$2" 2>/dev/null | tr -cd 0-9a-f)"
systemctl show --property=ActiveState,MainPID "$1"
