# shellcheck shell=sh
# The broker's hooks for guard-disk.sh.
#
# RabbitMQ copies a write-ahead log into its queues' segments and deletes it, even if the copy failed for lack of space.
# Confirmed messages are then gone, and the gap makes the queue refuse to start. So each log gets a second name, which
# takes no space, and keeps it until the disk is seen to have room. A start puts back what is still kept.

# data/repair-request holds a name when someone asks for the data to be set aside. data/repair-done has the last one obeyed.
repair_is_due() {
  [ -f data/repair-request ] && read -r request <data/repair-request || return
  obeyed=
  [ ! -f data/repair-done ] || read -r obeyed <data/repair-done
  [ "$request" != "$obeyed" ]
}

set_data_aside() {
  mkdir -p "data/set-aside/$request" || return
  if [ -d data/helio@localhost ]; then
    mv data/helio@localhost "data/set-aside/$request/" || return
  fi
  echo "$request" >data/repair-done
}

# Replaying a log drops the entries after its own, so it goes back only if the logs that follow it are there too.
put_back() {
  folder=${1%/*} name=${1##*/}
  number=${name%%.*}
  next=$(printf '%016d' $((1$number % 10000000000000000 + 1)))
  set -- "$1" "$folder"/*.wal
  if [ ! -e "$folder/$number.wal" ] && { [ -e "$folder/$next.wal" ] || [ ! -e "$2" ]; }; then
    ln "$1" "$folder/$number.wal"
  fi
}

keep_logs() {
  for log in data/helio@localhost/*/*/*.wal; do
    [ ! -e "$log" ] || [ -e "$log.kept" ] || ln "$log" "$log.kept"
  done
}

before_start() {
  if repair_is_due; then
    set_data_aside || return
  fi
  # The latest goes first. No name here has a space in it.
  for kept in $(printf '%s\n' data/helio@localhost/*/*/*.wal.kept | sort -r); do
    [ -e "$kept" ] || continue
    put_back "$kept" && rm "$kept" || return
  done
  keep_logs
}

each_second() {
  keep_logs
  [ "$1" = room ] || return 0
  for kept in data/helio@localhost/*/*/*.wal.kept; do
    [ ! -e "$kept" ] || [ -e "${kept%.kept}" ] || rm -f "$kept"
  done
  if repair_is_due; then
    kill -KILL $$
    exit
  fi
}
