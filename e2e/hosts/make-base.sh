#!/usr/bin/env bash
# Usage: make-base.sh
# Makes the Debian that the host tests use, because an image cannot be pulled everywhere, and prints its folder. In that,
# minimal.tar is for containers, host adds systemd and sshd, and host-with-packages adds the packages that a fleet needs.
# All trust this machine's own certificate authorities, for a mirror or proxy. Run it through with-tools.sh host-tools.
set -euo pipefail

readonly suite=trixie
dir=$HELIO_CACHE/parts/debian-for-tests
tools=$HELIO_TEST_HOST_TOOLS
echo "$dir"
# Without root the tests that need it are skipped.
[[ $EUID == 0 ]] || exit 0
exec 9>"$dir.lock"
flock 9
[[ ! -e $dir/.helio-complete || ! -e $dir/host-with-packages ]] || exit 0

export PATH=$tools/usr/bin:$tools/usr/sbin:$tools/bin:$PATH
export LD_LIBRARY_PATH=$tools/libraries:$tools/usr/lib/x86_64-linux-gnu/systemd
rm -rf --one-file-system "$dir"
mkdir -p "$dir/authorities"
cp /usr/local/share/ca-certificates/*.crt "$dir/authorities/" 2>/dev/null || true

# shellcheck disable=SC2016 # mmdebstrap gives each hook the new root as $1.
mmdebstrap --quiet --mode=root --variant=minbase --keyring="$tools/usr/share/keyrings/debian-archive-keyring.gpg" \
  --aptopt='Acquire::Check-Valid-Until "false"' --dpkgopt='force-unsafe-io' --dpkgopt='path-exclude=/usr/share/doc/*' \
  --customize-hook='mkdir -p "$1/usr/local/share/ca-certificates"' \
  --customize-hook="sync-in $dir/authorities /usr/local/share/ca-certificates" \
  "$suite" "$dir/minimal.tar"

mkdir "$dir/host"
tar -xf "$dir/minimal.tar" -C "$dir/host"
DEBIAN_FRONTEND=noninteractive chroot "$dir/host" sh -c \
  'apt-get update -qq && apt-get install -qq --no-install-recommends systemd-sysv dbus openssh-server sudo' >/dev/null

cp --archive "$dir/host" "$dir/host-with-packages"
chroot "$dir/host-with-packages" bash -c "$(<"$(dirname "$0")/../../provisioning/image/scripts/install-packages.sh")" bash \
  procps prometheus prometheus-alertmanager prometheus-node-exporter collectd-core librabbitmq4 libyajl2 >/dev/null
touch "$dir/.helio-complete"
