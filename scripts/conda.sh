# shellcheck shell=bash
# Installs from conda-forge into a folder, with whichever client is on PATH.

conda_client() {
  type -P micromamba || type -P mamba || type -P conda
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
