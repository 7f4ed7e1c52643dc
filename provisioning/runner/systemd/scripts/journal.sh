#!/bin/sh
# Usage: journal.sh UNIT
exec journalctl --unit "$1" --since -10min --lines 400 --output cat --no-pager --quiet
