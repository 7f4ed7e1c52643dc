#!/bin/sh
# Usage: mount-stores.sh COUNT FOLDER
# Mounts this machine's COUNT NVMe instance stores as FOLDER/store-1 and on, and first formats those that are blank.
# It prints "mounted PATH" or "skipped DEVICE REASON" for each. A store's number is in its label, as device names
# change from boot to boot. HELIO_SYS_BLOCK stands in for the kernel's list of disks.
set -eu

count=$1 folder=$2

instance_stores() {
  for disk in "${HELIO_SYS_BLOCK:-/sys/block}"/*; do
    # An EBS volume's model is "Amazon Elastic Block Store".
    if grep -qsx 'Amazon EC2 NVMe Instance Storage *' "$disk/device/model" && [ -b "/dev/${disk##*/}" ]; then
      echo "${disk##*/}"
    fi
  done
}

any_exists() { [ -e "$1" ]; }

# Prints why a disk is not blank, or nothing. It fails if it cannot tell.
reason_to_keep() {
  signatures=$(wipefs --no-act --noheadings --output TYPE "/dev/$1") || return
  if [ -n "$signatures" ]; then
    echo "has a signature: $(echo "$signatures" | sort -u | paste -sd ' ')"
  elif any_exists "/sys/block/$1/$1"*; then
    echo "has partitions"
  elif any_exists "/sys/block/$1/holders/"*; then
    echo "is part of another device"
  elif findmnt --source "/dev/$1" >/dev/null; then
    echo "is mounted"
  fi
}

# Early in a boot, the kernel may not have found them all.
waited=0
while [ "$(instance_stores | wc -l)" -lt "$count" ]; do
  if [ $((waited += 1)) -gt 30 ]; then
    echo "Found $(instance_stores | wc -l) of this machine's $count instance stores." >&2
    exit 1
  fi
  sleep 1
done

# ours has a line "NUMBER DISK" for each store.
ours='' blank=''
is_taken() { echo "$ours" | grep -q "^$1 "; }
take() { ours=$(printf '%s\n%s %s' "$ours" "$1" "$2"); }

for disk in $(instance_stores); do
  number=$(blkid --probe --match-tag LABEL --output value "/dev/$disk" | sed -n 's/^helio-store-\([1-9][0-9]*\)$/\1/p')
  reason=$(reason_to_keep "$disk")
  if [ -n "$number" ] && ! is_taken "$number"; then
    take "$number" "$disk"
  elif [ -n "$reason" ]; then
    echo "skipped /dev/$disk $reason"
  else
    blank="$blank $disk"
  fi
done

number=1
for disk in $blank; do
  while is_taken "$number"; do number=$((number + 1)); done
  # A store comes trimmed, and trimming terabytes again takes minutes.
  mkfs.ext4 -q -m 0 -E nodiscard -L "helio-store-$number" "/dev/$disk" </dev/null
  take "$number" "$disk"
done

echo "$ours" | sed '/^$/d' | sort -n | while read -r number disk; do
  path=$folder/store-$number
  if ! findmnt --source "/dev/$disk" --mountpoint "$path" >/dev/null; then
    mkdir -p "$path"
    if [ -n "$(ls -A "$path")" ]; then
      echo "$path is not empty, and mounting /dev/$disk there would hide its files. Move them away." >&2
      exit 1
    fi
    mount -t ext4 -o noatime,nodev "/dev/$disk" "$path"
  fi
  echo "mounted $path"
done
