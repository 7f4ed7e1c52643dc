#!/bin/sh
# Usage: overlay.sh BASE FOLDER TOP [FILE ADD REMOVE]...
# Makes FOLDER a hard-linked copy of BASE in which each FILE is at ADD and REMOVE is gone, both below TOP.
set -eu

base=$1 folder=$2 top=$3
shift 3
exec 9>"$folder.lock"
flock 9
[ ! -e "$folder/.helio-complete" ] || exit 0
umask 022
rm -rf "$folder" "$folder.new"
cp --archive --link "$base" "$folder.new"
while [ $# -gt 0 ]; do
  [ -z "$3" ] || rm -f "$folder.new/$top/$3"
  # Writing into a link would change the base.
  rm -f "$folder.new/$top/$2"
  install --mode 644 "$1" "$folder.new/$top/$2"
  shift 3
done
sync --file-system "$folder.new"
mv "$folder.new" "$folder"
