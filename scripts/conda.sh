# shellcheck shell=bash
# Installs from conda-forge into a folder, with whichever client is on PATH.

# Every nvcc from 12.0 accepts g++ 12. Conda's libraries need conda's compiler, so it is all or none.
# shellcheck disable=SC2034 # for the scripts that source this
conda_tools=(gxx=12 binutils 'cmake>=3.25' ninja benchmark cli11 fmt nlohmann_json rapidjson
  re2 libutf8proc lz4-c lz4-c-static zstd-static)
# shellcheck disable=SC2034
conda_test_libraries=(gtest gmock rapidcheck)

conda_architecture() { uname -m | sed 's/x86_64/64/'; }

conda_client() {
  type -P micromamba || type -P mamba || type -P conda
}

# Into .deps/cuda-RELEASE. Not Debian's toolkit, which pulls in a driver; cuda-driver-dev is only
# the link-time stub.
conda_install_toolkit() {
  conda_install "$PWD/.deps/cuda-$1" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-dev \
    "cuda-driver-dev_linux-$(conda_architecture)"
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
