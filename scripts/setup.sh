#!/usr/bin/env bash
# Installs what the build lacks, and writes .deps/env.sh, which says where the tools are.
#   setup.sh [--tests]    with --tests, also the libraries that only the tests need
# It never installs or upgrades a driver or libcuda.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/conda.sh

deps=$PWD/.deps
cxx=${CXX:-g++}
prefix=
# A Debian package, and a header that shows whether it is there.
libraries=(
  libbenchmark-dev:benchmark/benchmark.h
  libcli11-dev:CLI/CLI.hpp
  libfmt-dev:fmt/format.h
  nlohmann-json3-dev:nlohmann/json.hpp
  rapidjson-dev:rapidjson/reader.h
  libre2-dev:re2/re2.h
  libutf8proc-dev:utf8proc.h
  liblz4-dev:lz4.h
  libzstd-dev:zstd.h
)
test_libraries=(
  libgtest-dev:gtest/gtest.h
  libgmock-dev:gmock/gmock.h
  librapidcheck-dev:rapidcheck.h
)
# Once the tests have been set up, they stay so.
has_tests=OFF
if [[ ${1:-} == --tests ]] || grep -qs 'GPUFAULT_BUILD_TESTING="ON"' "$deps/env.sh"; then
  has_tests=ON
  libraries+=("${test_libraries[@]}")
  conda_tools+=("${conda_test_libraries[@]}")
fi

at_least() { # at_least MINIMUM VERSION
  printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort
}

first_version() { grep -oE '[0-9]+(\.[0-9]+)*' | head -n 1 || true; }

compiler_version() { "$cxx" -dumpversion 2>/dev/null | first_version; }

missing_packages() {
  at_least 11 "$(compiler_version)" || echo g++
  at_least 3.22 "$(cmake --version 2>/dev/null | first_version)" || echo cmake
  type -P ninja >/dev/null || echo ninja-build
  for library in "${libraries[@]}"; do
    "$cxx" -std=c++20 -E -x c++ - <<<"#include <${library#*:}>" &>/dev/null || echo "${library%%:*}"
  done
}

# Being able to use sudo without a password is no permission to do so.
user_allows_sudo() {
  local reply
  [[ -t 0 ]] && type -P sudo >/dev/null || return
  read -rp "gpufault needs: $*. Install with sudo apt-get? [y/N] " reply && [[ $reply == [Yy]* ]]
}

# Conda needs no root, so it is preferred to sudo.
install_with_apt() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  type -P apt-get >/dev/null || return 0
  if [[ $(id -u) != 0 ]]; then
    if conda_client >/dev/null || ! user_allows_sudo "$@"; then return 0; fi
    as_root=(sudo "${as_root[@]}")
  fi
  echo "gpufault: installing with apt-get: $*" >&2
  "${as_root[@]}" apt-get update -qq >&2 || true
  # What fails here is still missing afterwards, and conda gets its turn.
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@" >/dev/null || true
}

use_conda_tools() {
  prefix=$deps/tools
  conda_install "$prefix" "${conda_tools[@]}" || give_up "${missing[@]}" "(conda failed)"
  cxx=$prefix/bin/g++
  missing=()
}

# The driver's branch, such as 580, or nothing. WSL has no /proc entry, and keeps nvidia-smi in a
# folder that is not on root's PATH.
driver_branch() {
  {
    PATH=$PATH:/usr/lib/wsl/lib nvidia-smi --query-gpu=driver_version --format=csv,noheader ||
      cat /proc/driver/nvidia/version
  } 2>/dev/null | grep -oE '\b[0-9]{3,4}\.[0-9]+' | head -n 1 | cut -d. -f1 || true
}

# CUDA 13 needs driver 580. CUDA 12 runs on any from 525.
newest_usable_major() {
  local branch
  branch=$(driver_branch)
  if [[ -n $branch ]] && ((branch < 580)); then echo 12; else echo 13; fi
}

# On a data-centre GPU, NVIDIA's cuda-compat package lets an older driver run a newer CUDA. Only CUDA
# can tell whether that is so here. Counting the devices makes no context.
finds_a_gpu() { # finds_a_gpu NVCC
  echo 'int main() { int count = 0; return cudaGetDeviceCount(&count); }' >"$deps/trial.cu"
  "$1" -ccbin "$cxx" "$deps/trial.cu" -o "$deps/trial" &>/dev/null && timeout 60 "$deps/trial" &>/dev/null
}

# nvcc refuses a g++ newer than itself, and CUDA 12's headers clash with those of glibc 2.41.
compiles() { # compiles NVCC
  "$1" -ccbin "$cxx" -std=c++20 -x cu -c /dev/null -o "$deps/trial.o" &>"$deps/nvcc.txt"
}

# Whether this nvcc suits the driver, and can compile with our C++ compiler.
is_usable_nvcc() {
  local major
  major=$("$1" --version 2>/dev/null | grep -oE 'release [0-9]+' | first_version) || return
  [[ -n $major ]] && ((major >= 12)) || return
  compiles "$1" || return
  ((major == 12 || $(newest_usable_major) > 12)) || finds_a_gpu "$1"
}

find_nvcc() {
  local candidate
  for candidate in "${CUDACXX:-}" "$(type -P nvcc)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; do
    if [[ -n $candidate ]] && is_usable_nvcc "$candidate"; then
      type -P "$candidate"
      return
    fi
  done
}

give_up() {
  cat >&2 <<MESSAGE
gpufault: cannot set up. Missing or too old: $*.
Either put micromamba, mamba or conda on PATH and run make again, which installs everything into
.deps/ without root; or install those yourself (g++ from 11, CMake from 3.22; Debian's names, as
for sudo apt-get install). On a terminal, set-up offers to do that where it can.
MESSAGE
  exit 1
}

mkdir -p "$deps"
mapfile -t missing < <(missing_packages)
if ((${#missing[@]} > 0)); then
  install_with_apt "${missing[@]}"
  mapfile -t missing < <(missing_packages)
fi
if ((${#missing[@]} > 0)) && conda_client >/dev/null; then use_conda_tools; fi

nvcc=$(find_nvcc)
if [[ -z $nvcc ]]; then
  if (($(newest_usable_major) == 12)); then release=12.9; else release=13.0; fi
  if conda_client >/dev/null && conda_install_toolkit "$release"; then
    nvcc=$deps/cuda-$release/bin/nvcc
    # Conda's compiler is old enough, and brings its own C library.
    compiles "$nvcc" || use_conda_tools
    compiles "$nvcc" || missing+=("a g++ that CUDA $release can use (see .deps/nvcc.txt)")
  else
    missing+=("the CUDA toolkit $release (nvcc and the runtime; no driver)")
  fi
fi
rm -f "$deps"/trial{,.o,.cu}
((${#missing[@]} == 0)) || give_up "${missing[@]}"

old_compilers=$(grep -s 'CXX=' "$deps/env.sh" || true)
{
  printf 'export %s="%s"\n' GPUFAULT_BUILD_TESTING "$has_tests" CXX "$(type -P "$cxx")" CUDAHOSTCXX "$(type -P "$cxx")" CUDACXX "$nvcc"
  [[ -z $prefix ]] || printf 'export %s="%s"\n' PATH "$prefix/bin:\$PATH" CMAKE_PREFIX_PATH "$prefix"
} | sed "s|$PWD/|\$PWD/|" >"$deps/env.sh"
# CMake would go on with the compilers that it has cached.
[[ -z $old_compilers || $old_compilers == "$(grep 'CXX=' "$deps/env.sh")" ]] || rm -f build/CMakeCache.txt
