# shellcheck shell=bash
# Installs from conda-forge into a folder, with whichever client is on PATH.

conda_client() {
  type -P micromamba || type -P mamba || type -P conda
}

# Into .deps/cuda-RELEASE. Not Debian's toolkit, which pulls in a driver; cuda-driver-dev is only
# the link-time stub.
conda_install_toolkit() {
  conda_install "$PWD/.deps/cuda-$1" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-dev \
    "cuda-driver-dev_linux-$(uname -m | sed 's/x86_64/64/')"
}

# conda_install FOLDER PACKAGE...: does nothing if the folder already holds just those packages.
conda_install() {
  local folder=$1
  shift
  [[ -f $folder/.packages && $(<"$folder/.packages") == "$*" ]] && return
  echo "gpufault: installing from conda-forge into $folder: $*" >&2
  rm -rf "$folder"
  "$(conda_client)" create --yes --quiet --prefix "$folder" --override-channels \
    --channel conda-forge "$@" >&2 || return
  echo "$*" >"$folder/.packages"
}
