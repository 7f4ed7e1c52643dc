#!/bin/sh
# Usage: start.sh UNIT
set -eu

systemctl enable --quiet --no-reload "$1"
systemctl start "$1"
