#!/usr/bin/env bash
# Usage: conda-create.sh DIR SPEC...
# Installs conda-forge packages into DIR, and first a conda client if the machine has none.
set -euo pipefail

readonly micromamba_version=2.9.0 rattler_version=0.30.0
here=$(dirname "${BASH_SOURCE[0]}")
own_client=$HELIO_CACHE/micromamba-$micromamba_version

# Sets the array "python" to an interpreter, and "pip" to a pip for it.
find_python() {
  python=(python3) pip=(python3 -m pip)
  if python3 -c 'import sys, pip; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
    return
  fi
  echo "Unpacking python3 and pip, which fetch the conda client" >&2
  bash "$here/unpack-debs.sh" "$1" --with-dependencies \
    python3-pip-whl python3 python3-minimal "$(python_package "$1" python3-minimal)" \
    "$(python_package "$1" libpython3-stdlib)" "lib$(python_package "$1" python3-minimal)" >&2
  python=(env "LD_LIBRARY_PATH=$1/libraries" "PYTHONHOME=$1/usr" "$1/usr/bin/python3")
  pip=("${python[@]}" "$(echo "$1"/usr/share/python-wheels/pip-*.whl)/pip")
}

# Prints the versioned package behind one of Debian's python3 packages, such as python3.11-minimal.
python_package() {
  if [[ ! -e $1/usr/bin/python3 && ! -L $1/usr/bin/python3 ]]; then
    bash "$here/unpack-debs.sh" "$1" python3-minimal >&2
  fi
  echo "${2/python3/$(basename "$(readlink "$1/usr/bin/python3")")}"
}

# py-rattler is a conda library on PyPI. It can install the real client by name.
install_client() {
  echo "Installing the conda client micromamba $micromamba_version" >&2
  local work=$own_client.work
  rm -rf "$work" "$own_client"
  mkdir -p "$work"
  find_python "$work/python"
  "${pip[@]}" install --quiet --disable-pip-version-check --no-cache-dir --only-binary :all: \
    --target "$work/rattler" "py-rattler==$rattler_version" >&2
  RATTLER_CACHE_DIR=$work/cache PYTHONPATH=$work/rattler "${python[@]}" - "$work" "micromamba ==$micromamba_version" >&2 <<'PYTHON'
import asyncio, os, sys
import rattler

async def main(work: str, spec: str) -> None:
    records = await rattler.solve(
        ["conda-forge"], [spec], gateway=rattler.Gateway(cache_dir=work + "/index"),
        virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, work + "/prefix", cache_dir=work + "/cache", show_progress=False)

try:
    asyncio.run(main(*sys.argv[1:]))
except Exception as error:
    print(f"Could not fetch the conda client from conda-forge: {error}", file=sys.stderr, flush=True)
    os._exit(1)
os._exit(0)  # rattler's threads can crash an orderly shutdown of the interpreter.
PYTHON
  mkdir -p "$own_client"
  cp "$work/prefix/bin/micromamba" "$own_client/micromamba.part"
  mv "$own_client/micromamba.part" "$own_client/micromamba"
  rm -rf "$work"
}

if ! client=$(command -v micromamba); then
  client=$own_client/micromamba
  [[ -x $client ]] || install_client
fi

dir=$1
shift
mkdir -p "$HELIO_CACHE/conda"
export MAMBA_ROOT_PREFIX=$HELIO_CACHE/conda CONDA_PKGS_DIRS=$HELIO_CACHE/conda/pkgs MAMBA_REGISTER_ENVS=false
"$client" create --yes --prefix "$dir" --override-channels --channel conda-forge "$@"
