#!/usr/bin/env bash
# Usage: unpack-debs.sh DIR [--with-dependencies] PACKAGE...
# Unpacks the system's packages into DIR. It needs no root, and runs no maintainer script, so no service is enabled.
# A name that ends in "?" is left out if the system has no such package.
# The libraries among them are linked from DIR/libraries, for LD_LIBRARY_PATH.
set -euo pipefail

dir=$1
shift
if ! command -v apt-get >/dev/null || ! command -v dpkg-deb >/dev/null; then
  echo "This system has no apt. Install these with its package manager, so that they are on PATH: ${*#--with-dependencies}" >&2
  exit 1
fi

state=$HELIO_CACHE/apt
mkdir -p "$state/lists/partial" "$dir/libraries"
downloads=$(mktemp -d "$state/downloads.XXXXXX")
trap 'rm -rf "$downloads"' EXIT
mkdir -p "$downloads/archives/partial"
# Hooks in the system's configuration expect root, and would act on the system's own folders.
printf '#clear %s;\n' APT::Update::Pre-Invoke APT::Update::Post-Invoke APT::Update::Post-Invoke-Success >"$downloads/apt.conf"
apt=(apt-get -q -c "$downloads/apt.conf" -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$downloads"
  -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)

# One unreachable third-party source must not stop us: the download below fails if it mattered.
"${apt[@]}" update || true
if [[ $1 == --with-dependencies ]]; then
  shift
  "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends "$@"
else
  wanted=()
  for package; do
    if [[ $package != *\? ]] || grep -qsxF "Package: ${package%\?}" <<<"${known:=$(apt-cache "${apt[@]:2}" show "${@%\?}" || true)}"; then
      wanted+=("${package%\?}")
    fi
  done
  (cd "$downloads/archives" && "${apt[@]}" download "${wanted[@]}")
fi

for package in "$downloads"/archives/*.deb; do
  dpkg-deb --extract "$package" "$dir"
done
shopt -s nullglob
for library in "$dir"/{,usr/}lib/*-linux-gnu/{,pulseaudio/}*.so*; do
  ln -sf "$library" "$dir/libraries/"
done
